name: a NodeManager is lost in the middle of a shuffle
cluster: { nodes: 3 }
steps:
  - job: { executors: 2, hold: sums }
  - fault: { kind: kill, target: sums.nodemanager }
  - finish: sums
  - expect: { job: sums, lostExecutors: true, recomputed: true }
