name: a corrupt fault ends though its DataNode is killed in the middle of it
cluster: { nodes: 2 }
steps:
  - race:
      events:
        - { at: 0, client: ann, do: create, path: /data, replication: 2 }
        - { at: 0, client: ann, do: write, size: 1k }
        - { at: 0, client: ann, do: close }
        - { at: 400, client: ann, do: stat, path: /data }
        - { at: 490, do: fault, fault: { kind: kill, target: dn1, when: { call: getFileInfo } } }
        - { at: 500, client: ann, do: stat, path: /data }
        - { at: 500, do: fault, fault: { kind: corrupt, path: /data } }
    timeout: 10m
