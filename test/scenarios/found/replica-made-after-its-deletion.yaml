name: a replica that is made just after the order to delete it is deleted too
cluster: { nodes: 2, set: { dfs.namenode.lease-hard-limit-sec: 35 } }
steps:
  - race:
      events:
        - { at: 0, client: ann, do: create, path: /data, replication: 2 }
        - { at: 0, client: ann, do: write, size: 100 }
        - { at: 0, client: bob, do: create, path: /other, replication: 2 }
        - { at: 0, client: bob, do: write, size: 100 }
        # While these reports are held up, the next ones wait.
        - { at: 90, do: fault, fault: { kind: rpc, method: reportReplicas, delay: 3s, times: 2 } }
        - { at: 100, client: bob, do: close }
        # The pipeline's second node hears of the deletion before it hears of the block.
        - { at: 200, do: fault, fault: { kind: slow, target: "dn1,dn2", latency: 300 } }
        - { at: 300, client: ann, do: hflush }
        - { at: 400, client: cat, do: delete, path: /data }
        - { at: 10s, do: heal }
