name: a dead writer's lease runs out
cluster: { nodes: 3, set: { dfs.namenode.lease-recheck-interval-ms: 100 } }
steps:
  - write: { path: /log, size: 100k, writerDies: true }
  - expect: { readable: /log }
  - append: { path: /log, size: 1k }
    fails: AlreadyBeingCreatedException
  - expect: { open: /log }
  - clock: { advance: 1h }
  - expect: { closed: /log, within: 30s }
  - append: { path: /log, size: 1k }
  - expect: { readable: /log }
  - expect: { replicas: 3, of: /log, within: 60s }
