name: a report from before a recovery does not make the recovered replica look stale
cluster: { nodes: 1, racks: 1 }
steps:
  - race:
      events:
        - { at: 0, client: ann, do: create, path: /data, replication: 1 }
        - { at: 0, client: ann, do: write, size: 1k }
        - { at: 0, client: ann, do: hflush }
        - { at: 100, do: fault, fault: { kind: rpc, method: reportReplicas, delay: 1s, times: 1 } }
        - { at: 200, client: ann, do: abandon }
        - { at: 300, client: bob, do: recoverLease, path: /data }
        - { at: 5s, do: heal }
