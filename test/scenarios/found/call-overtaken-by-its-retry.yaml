name: a delete that is overtaken by its own retry does not run afterwards
cluster: { nodes: 1, racks: 1, set: { ipc.client.rpc-timeout.ms: 3000 } }
steps:
  - race:
      retryFor: { ann: 30s }
      events:
        - { at: 0, do: fault, fault: { kind: rpc, method: delete, delay: 10s, times: 1 } }
        - { at: 10, client: ann, do: delete, path: /data }
        - { at: 5s, client: ann, do: mkdirs, path: /data }
        - { at: 15s, client: ann, do: stat, path: /data }
