name: a file is closed though its first hflush reached the NameNode only after all replicas were gone
cluster:
  { nodes: 1, racks: 1, set: { dfs.namenode.lease-hard-limit-sec: 35, dfs.client-write-packet-size: 1024 } }
steps:
  - race:
      retryFor: { ann: 30s }
      events:
        - { at: 0, client: ann, do: create, path: /data, replication: 1 }
        - { at: 0, client: ann, do: write, size: 1k }
        - { at: 90, do: fault, fault: { kind: rpc, method: fsync, delay: 1s, times: 1 } }
        - { at: 100, client: ann, do: hflush }
        - { at: 200, do: powerLoss, target: "nn1,dn1" }
        - { at: 300, do: heal }
