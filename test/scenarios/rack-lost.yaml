name: a rack is lost
cluster: { nodes: 6, racks: 2, set: { dfs.blocksize: 1m } }
steps:
  - write: { path: /data/a, size: 3m }
  - expect: { racks: 2, of: /data/a }
  - fault: { kind: kill, target: /rack2 }
  - expect: { readable: /data/a }
  - expect: { replicas: 3, of: /data/a, within: 60s }
  - expect: { racks: 1, of: /data/a }
  - fault: { kind: restart, target: /rack2 }
  - expect: { racks: 2, of: /data/a, within: 60s }
