// A full cluster, with one application in each queue that always wants more. In turn, each gives up its
// oldest containers and collects what it has been granted. `AllocationRate.java` does the same to Hadoop.
export const QUEUES = 100;
export const CONTAINERS_PER_NODE = 8;
export const RELEASES_PER_CALL = 10;
export const NODES_PER_RACK = 40;
/** Each side prints one line a run: its microseconds of CPU for each container. */
export const CONTAINERS_PER_RUN = 10_000;
export const WARM_UPS = 10;
export const RUNS = 11;

const names = Array.from({ length: QUEUES }, (_, index) => `q${index}`);

export const SETTINGS: Record<string, string> = Object.fromEntries(
  [
    ['root.queues', names.join(',')],
    ...names.flatMap((name) => [
      [`root.${name}.capacity`, `${100 / QUEUES}`],
      [`root.${name}.user-limit-factor`, `${QUEUES}`],
    ]),
    // So that one heartbeat fills a node. Hadoop's default is one such container a heartbeat.
    ['per-node-heartbeat.maximum-offswitch-assignments', `${CONTAINERS_PER_NODE}`],
  ].map(([key, value]) => [`yarn.scheduler.capacity.${key}`, value]),
);
