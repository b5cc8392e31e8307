// The limits that must hold at every moment, recomputed from the containers and not read from counters.
import type { Configuration } from '../../../shared/config/configuration.ts';
import type { ResourceManagerSummary } from '../../resourcemanager/index.ts';
import { Violation } from '../scenario/testbed.ts';

const CAPACITY = 'yarn.scheduler.capacity';
const ENDED = ['FINISHED', 'FAILED', 'KILLED'];

/** Every container of a race's jobs has this size, so that counting them is enough. */
export const CONTAINER_MB = 1024;
const DEFAULT_NODE_MB = 8192;

export function checkYarnLimits(
  { nodes, queues, applications }: ResourceManagerSummary,
  config: Configuration,
  workers: number,
): void {
  const settings = config.toRecord();
  const nodeMb = Number(settings['yarn.nodemanager.resource.memory-mb'] ?? DEFAULT_NODE_MB);
  const containers = applications.flatMap(({ queue, containers }) =>
    containers.map((container) => ({ ...container, queue })),
  );
  const check = (what: string, held: readonly unknown[], countedMb: number, limitMb: number): void => {
    const heldMb = held.length * CONTAINER_MB;
    if (heldMb > limitMb) throw new Violation(`${what} holds ${heldMb} MB, over its limit of ${limitMb}`);
    if (heldMb > countedMb) throw new Violation(`${what} holds ${heldMb} MB, but is charged ${countedMb}`);
  };

  for (const [name, lives] of Map.groupBy(nodes, (node) => node.name)) {
    const countedMb = lives.reduce((sum, { used }) => sum + used.memoryMb, 0);
    const held = containers.filter(({ node }) => node === name);
    check(name, held, countedMb, nodeMb * lives.length);
  }
  for (const { path, used } of queues) {
    const held = containers.filter(({ queue }) => queue === path);
    const percent = Number(settings[`${CAPACITY}.${path}.maximum-capacity`] ?? 100);
    check(`The queue ${path}`, held, used.memoryMb, (workers * nodeMb * percent) / 100);
    const running = held.filter(({ isMaster }) => isMaster).length;
    const limit = Number(settings[`${CAPACITY}.${path}.max-parallel-apps`] ?? running);
    if (running > limit)
      throw new Violation(`The queue ${path} runs ${running} applications, over its limit of ${limit}`);
  }
}

/** What is left of the jobs, once they have all ended. */
export function yarnLeftovers({ applications, nodes, queues }: ResourceManagerSummary): string | undefined {
  const running = applications.find(({ state }) => !ENDED.includes(state));
  if (running) return `${running.id} is still ${running.state}: ${running.diagnostics}`;
  const charged = [...nodes, ...queues].find(({ used }) => used.memoryMb !== 0);
  return (
    charged && `${'path' in charged ? charged.path : charged.name} is charged ${charged.used.memoryMb} MB`
  );
}
