name: a DataNode is cut off in the middle of a write
cluster: { nodes: 4, set: { dfs.client.socket-timeout: 2s } }
steps:
  - write: { path: /data/a, size: 200k, hold: writer }
  - fault: { kind: partition, target: writer.pipeline3 }
  - finish: writer
  - expect: { readable: /data/a }
  - clear: faults
  - expect: { replicas: 3, of: /data/a, within: 60s }
