// A seed's cluster. Blocks are tiny, so that a few kilobytes cross every boundary there is.

import { CONTAINER_MB } from '../race/yarn-limits.ts';
import type { Scenario } from '../scenario/scenario.ts';
import type { Dice } from './dice.ts';

const CAPACITY = 'yarn.scheduler.capacity';
const PREEMPTION = 'yarn.resourcemanager.monitor.capacity.preemption';
const REPLACE = 'dfs.client.block.write.replace-datanode-on-failure';

export const QUEUES = ['a', 'b', 'c'];

export type Layout = Scenario['cluster'] & Readonly<{ blockBytes: number }>;

type Values = Record<string, string | number | boolean>;

export function pickLayout(dice: Dice, nodes = dice.between(2, 6)): Layout {
  const blockBytes = dice.pick([2048, 2048, 4096, 4096, 8192, 8192, 16_384, 131_072]);
  const values = { ...hdfsSettings(dice, blockBytes), ...yarnSettings(dice, nodes) };
  const set = Object.fromEntries(Object.entries(values).map(([key, value]) => [key, String(value)]));
  return { nodes, racks: dice.between(1, Math.min(3, nodes)), set, blockBytes };
}

function hdfsSettings(dice: Dice, blockBytes: number): Values {
  const sometimes = (probability: number, values: Values): Values => (dice.chance(probability) ? values : {});
  return {
    'dfs.blocksize': blockBytes,
    'dfs.namenode.fs-limits.min-block-size': 512,
    'dfs.namenode.lease-hard-limit-sec': dice.pick([35, 35, 70]),
    'dfs.client.socket-timeout': dice.pick(['2s', '10s', '60s']),
    ...sometimes(0.5, { 'dfs.client-write-packet-size': blockBytes / 4 }),
    ...sometimes(0.3, { 'dfs.client.write.max-packets-in-flight': 2 }),
    ...sometimes(0.5, { 'ipc.client.rpc-timeout.ms': dice.pick([3000, 10_000]) }),
    ...sometimes(0.3, { 'ipc.client.connection.maxidletime': 10_000 }),
    ...sometimes(0.2, { 'dfs.bytes-per-checksum': dice.pick([128, 1024]) }),
    ...sometimes(0.2, { 'dfs.checksum.type': 'CRC32' }),
    ...sometimes(0.2, { 'dfs.namenode.heartbeat.recheck-interval': 1000 }),
    ...sometimes(0.1, { 'dfs.namenode.safemode.extension': 2000 }),
    ...sometimes(0.1, { 'minidoop.datanode.storage-types': 'DISK,DISK' }),
    ...sometimes(0.6, { [`${REPLACE}.best-effort`]: true }),
    ...sometimes(0.3, { [`${REPLACE}.policy`]: dice.pick(['ALWAYS', 'NEVER']) }),
  };
}

function yarnSettings(dice: Dice, nodes: number): Values {
  const containersPerNode = dice.between(Math.ceil(6 / nodes), 4);
  const size = { 'yarn.nodemanager.resource.memory-mb': containersPerNode * CONTAINER_MB };
  return { ...size, ...(dice.chance(0.2) ? fairSettings(dice) : capacitySettings(dice)) };
}

function fairSettings(dice: Dice): Values {
  const queues = QUEUES.map((name) => `<queue name="${name}"><weight>${dice.between(1, 3)}</weight></queue>`);
  return {
    'yarn.resourcemanager.scheduler.class': 'FairScheduler',
    'yarn.scheduler.fair.allocation.text': `<allocations>${queues.join('')}</allocations>`,
  };
}

function capacitySettings(dice: Dice): Values {
  const queues = QUEUES.map((queue, index): Values => {
    const prefix = `${CAPACITY}.root.${queue}`;
    return {
      [`${prefix}.capacity`]: [50, 30, 20][index] ?? 0,
      [`${prefix}.maximum-capacity`]: dice.pick([50, 70, 100]),
      [`${prefix}.user-limit-factor`]: 5,
      ...(dice.chance(0.3) && { [`${prefix}.max-parallel-apps`]: 1 }),
    };
  });
  const preemption = {
    'yarn.resourcemanager.scheduler.monitor.enable': true,
    [`${PREEMPTION}.monitoring_interval`]: 1000,
    [`${PREEMPTION}.max_wait_before_kill`]: 100,
  };
  return {
    [`${CAPACITY}.maximum-am-resource-percent`]: 0.5,
    [`${CAPACITY}.root.queues`]: QUEUES.join(),
    ...Object.assign({}, ...queues),
    ...(dice.chance(0.2) && preemption),
  };
}
