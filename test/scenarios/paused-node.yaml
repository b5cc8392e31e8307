name: a DataNode freezes in the middle of a write
cluster: { nodes: 4, set: { dfs.client.socket-timeout: 2s } }
steps:
  - write: { path: /data/a, size: 200k, hold: writer }
  - fault: { kind: pause, target: writer.pipeline3 }
  - finish: writer
  - fault: { kind: resume, target: writer.pipeline3 }
  - expect: { readable: /data/a }
  - expect: { replicas: 3, of: /data/a, within: 60s }
