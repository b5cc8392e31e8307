name: calls whose replies are lost take effect once
cluster: { nodes: 3 }
steps:
  - fault: { kind: rpc, method: addBlock, dropReply: true, times: 1 }
  - fault: { kind: rpc, method: rename2, dropReply: true, times: 1 }
  - fault: { kind: rpc, method: delete, dropReply: true, times: 1 }
  - write: { path: /staging/a, size: 100k }
  - rename: { from: /staging, to: /data }
  - expect: { missing: /staging }
  - expect: { readable: /data/a }
  - delete: { path: /data }
  - expect: { missing: /data }
