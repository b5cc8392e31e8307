name: all map output is lost just before the stage that reads it
cluster: { nodes: 3 }
steps:
  - fault: { kind: restart, target: "nm1,nm2,nm3", when: { stage: collect } }
  - job: { background: sums }
  - finish: sums
  - expect: { job: sums, lostExecutors: true, recomputed: true }
