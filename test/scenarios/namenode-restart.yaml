name: the NameNode restarts under load
cluster: { nodes: 3, set: { dfs.blocksize: 1m } }
steps:
  - write: { path: /data/old, size: 100k }
  - write: { path: /data/a, size: 2500k, hold: writer }
  - fault: { kind: restart, target: active-nn, when: { call: mkdirs, nth: 100 } }
  - flood: { call: mkdirs, path: /load, calls: 300, atOnce: 20, background: load }
  - finish: writer
  - finish: load
  - expect: { readable: /data, within: 30s }
  - expect: { replicas: 3, of: /data, within: 60s }
