name: a reader that finds no replica of an open file's block does not take the file for empty
cluster: { nodes: 2 }
steps:
  - race:
      events:
        - { at: 0, client: ann, do: create, path: /data, replication: 2 }
        - { at: 0, client: ann, do: write, size: 21 }
        - { at: 0, client: ann, do: hsync }
        - { at: 100, do: fault, fault: { kind: rpc, method: getReplicaVisibleLength, delay: 1s } }
        - { at: 200, client: bob, do: read, path: /data }
        - { at: 300, client: cat, do: delete, path: /data }
        - { at: 5s, do: heal }
