name: a lease that runs out just after the journal has failed does not crash the NameNode
cluster:
  {
    nodes: 1,
    racks: 1,
    set: { dfs.namenode.lease-hard-limit-sec: 35, dfs.namenode.lease-recheck-interval-ms: 100 },
  }
steps:
  - race:
      events:
        - { at: 0, client: ann, do: create, path: /data }
        - { at: 0, client: ann, do: abandon }
        - { at: 100, do: fault, fault: { kind: disk-full, target: nn1 } }
        - { at: 200, client: bob, do: mkdirs, path: /other }
        - { at: 300, do: advanceClock, by: 1h }
        - { at: 2s, do: heal }
