name: one disk fills up, and then all do
cluster: { nodes: 4, set: { dfs.heartbeat.interval: 1s } }
steps:
  - write: { path: /data/a, size: 600k, hold: writer }
  - fault: { kind: disk-full, target: writer.pipeline2 }
  - finish: writer
  - expect: { replicas: 3, of: /data/a, within: 60s }
  - fault: { kind: disk-full, target: "dn1,dn2,dn3,dn4" }
  - write: { path: /data/b, size: 200k }
    fails: IOException
  - expect: { readable: /data/a }
  - clear: faults
  - expect: { writable: /data/c, within: 60s }
  - expect: { readable: /data/c }
