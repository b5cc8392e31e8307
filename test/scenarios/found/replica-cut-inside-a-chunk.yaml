name: a replica that was cut inside a chunk counts as good, though the checksum in its file is of more bytes
cluster: { nodes: 3, set: { dfs.namenode.lease-hard-limit-sec: 35 } }
steps:
  - race:
      events:
        - { at: 0, client: ann, do: create, path: /data, replication: 3 }
        - { at: 0, client: ann, do: write, size: 3807 }
        - { at: 0, client: ann, do: hsync }
        - { at: 100, do: fault, fault: { kind: disk-full, target: "dn2,dn3" } }
        - { at: 200, client: ann, do: write, size: 512 }
        - { at: 200, client: ann, do: hsync }
        - { at: 1s, do: heal }
