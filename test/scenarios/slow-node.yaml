name: a slow DataNode delays a write, and stays in its pipeline
cluster: { nodes: 3 }
steps:
  - fault: { kind: slow, target: dn2, latency: 50ms, bandwidth: 2m }
  - write: { path: /data/a, size: 500k }
  - expect: { replicas: 3, of: /data/a }
  - expect: { readable: /data/a }
