name: a writer mends its pipeline before a restarted NameNode has heard from all of it
cluster: { nodes: 4 }
steps:
  - write: { path: /log, size: 100k, hold: writer }
  - fault: { kind: kill, target: writer.pipeline2 }
  - fault: { kind: slow, target: writer.pipeline3, latency: 100ms }
  - fault: { kind: restart, target: active-nn }
  - finish: writer
  - expect: { readable: /log }
  - expect: { replicas: 3, of: /log, within: 60s }
