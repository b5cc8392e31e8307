name: a DataNode that has missed an append comes back
cluster:
  nodes: 3
  set: { dfs.client.block.write.replace-datanode-on-failure.policy: NEVER }
steps:
  - write: { path: /log, size: 100k }
  - append: { path: /log, size: 100k, hold: writer }
  - fault: { kind: kill, target: dn2 }
  - finish: writer
  - expect: { replicas: 2, of: /log }
  - fault: { kind: restart, target: dn2 }
  - expect: { readable: /log }
  - expect: { replicas: 3, of: /log, within: 60s }
