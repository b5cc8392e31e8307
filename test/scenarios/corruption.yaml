name: a reader finds corrupt replicas, and they are replaced
cluster: { nodes: 3, set: { dfs.client.retry.window.base: 10ms } }
steps:
  - write: { path: /data/a, size: 200k }
  - fault: { kind: corrupt, path: /data/a, replicas: 2 }
  - expect: { replicas: 1, of: /data/a }
  - expect: { readable: /data/a }
  # Without the good copy, the reader has to meet both bad ones.
  - write: { path: /data/b, size: 200k }
  - fault: { kind: corrupt, path: /data/b, replicas: 2 }
  - fault: { kind: kill, target: dn3 }
  - read: { path: /data/b }
    fails: BlockMissingException
  - fault: { kind: restart, target: dn3 }
  - expect: { replicas: 3, of: /data/b, within: 60s }
  - expect: { readable: /data/b }
