name: the ResourceManager restarts under a job, which keeps its containers
cluster: { nodes: 2 }
steps:
  - job: { executors: 1, hold: sums }
  - fault: { kind: restart, target: active-rm }
  - job: { executors: 1 }
  - finish: sums
  - expect: { job: sums, attempts: 1, lostExecutors: false, recomputed: false }
