name: the middle DataNode of a pipeline is lost
cluster: { nodes: 4 }
steps:
  - write: { path: /data/a, size: 600k, hold: writer }
  - fault: { kind: kill, target: writer.pipeline2 }
  - finish: writer
  - expect: { readable: /data/a }
  - expect: { replicas: 3, of: /data/a, within: 60s }
