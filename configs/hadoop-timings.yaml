# Notices a dead worker as late as Hadoop does, to test clients against replicas that are listed but gone.
set:
  # A DataNode is dead after two rechecks and ten heartbeats: 630 s.
  dfs.namenode.heartbeat.recheck-interval: 300000
  dfs.heartbeat.interval: 3
  yarn.nm.liveness-monitor.expiry-interval-ms: 600000
