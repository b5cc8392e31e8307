name: one user floods the NameNode, and another gets through
cluster: { nodes: 3 }
steps:
  - flood: { user: mallory, calls: 2000, atOnce: 1000, background: noise }
  - write: { path: /tmp/alice/a, size: 10k, user: alice }
    timeout: 10s
  - finish: noise
  - expect: { readable: /tmp/alice/a }
