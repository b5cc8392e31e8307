name: a queue takes back what another has borrowed
cluster:
  nodes: 1
  racks: 1
  set:
    yarn.nodemanager.resource.memory-mb: 5120
    yarn.scheduler.capacity.maximum-am-resource-percent: 1
    yarn.scheduler.capacity.root.queues: batch,urgent
    yarn.scheduler.capacity.root.batch.capacity: 20
    yarn.scheduler.capacity.root.batch.user-limit-factor: 5
    yarn.scheduler.capacity.root.urgent.capacity: 80
    yarn.resourcemanager.scheduler.monitor.enable: true
    yarn.resourcemanager.monitor.capacity.preemption.monitoring_interval: 100
    yarn.resourcemanager.monitor.capacity.preemption.max_wait_before_kill: 100
    yarn.resourcemanager.monitor.capacity.preemption.total_preemption_per_round: 1
    yarn.resourcemanager.monitor.capacity.preemption.natural_termination_factor: 1
steps:
  # Its ApplicationMaster and one large executor fill the node.
  - job: { queue: batch, executors: 1, conf: { spark.executor.memory: 3g }, hold: borrower }
  - job: { queue: urgent, executors: 1 }
  - finish: borrower
  - expect: { job: borrower, lostExecutors: true, recomputed: true }
