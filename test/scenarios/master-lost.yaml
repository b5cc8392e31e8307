name: an ApplicationMaster is lost
cluster: { nodes: 2 }
steps:
  - job: { executors: 1, hold: sums }
  - fault: { kind: kill, target: sums.am }
  # Only a new ApplicationMaster can replace it, so the job cannot end without one.
  - fault: { kind: kill, target: sums.executor }
  - finish: sums
  - expect: { job: sums, attempts: 2, recomputed: true }
