name: a recovery waits for the one node that has kept its power
cluster: { nodes: 2, set: { dfs.namenode.lease-hard-limit-sec: 35 } }
steps:
  - race:
      events:
        - { at: 0, client: ann, do: create, path: /data, replication: 2 }
        - { at: 0, client: ann, do: write, size: 1k }
        - { at: 0, client: ann, do: hsync }
        - { at: 0, client: ann, do: write, size: 1k }
        - { at: 0, client: ann, do: hflush }
        - { at: 100, client: ann, do: abandon }
        - { at: 200, do: powerLoss, target: dn1 }
        - { at: 200, do: fault, fault: { kind: kill, target: dn2 } }
        - { at: 300, do: fault, fault: { kind: restart, target: dn1 } }
        - { at: 1s, client: bob, do: recoverLease, path: /data }
        - { at: 20s, do: heal }
