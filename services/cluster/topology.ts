import { type Configuration, ConfigurationError } from '../../shared/config/configuration.ts';
import { workerLabels } from '../../shared/yarn/labels.ts';
import { Refusal } from './refusal.ts';

export const ROLES = ['namenode', 'resourcemanager', 'datanode', 'nodemanager'] as const;
export type Role = (typeof ROLES)[number];

/** A DataNode and a NodeManager share a worker machine, which is what gives tasks local data. */
export type Worker = Readonly<{ number: number; rack: string }>;

export type NodePlan<R extends Role = Role> = Readonly<{ name: string; role: R; worker?: Worker }>;

export type WorkerPlan = Required<NodePlan<'datanode' | 'nodemanager'>>;

export const MAX_NODES = 1000;
/** In lower case, as the targets of faults are. */
const RACK = /^\/[a-z0-9_-]{1,63}$/;

export type Shape = Readonly<{
  nodes: number;
  racks: number;
  /** Numbers that no worker gets again, since their folders are still there. They don't count in `nodes`. */
  removed?: readonly number[];
  /** By number, the racks of the workers that were not dealt round. */
  placed?: Readonly<Record<number, string>>;
}>;

export type Topology = Readonly<{
  nameNode: NodePlan<'namenode'>;
  resourceManager: NodePlan<'resourcemanager'>;
  workers: readonly WorkerPlan[];
}>;

export function planNodes({ nodes, racks, removed = [], placed = {} }: Shape): Topology {
  const machines = Array.from({ length: nodes + removed.length }, (_, index) => index + 1)
    .filter((number) => !removed.includes(number))
    .map((number): Worker => ({ number, rack: placed[number] ?? `/rack${((number - 1) % racks) + 1}` }));
  const onEachMachine = (daemon: 'dataNode' | 'nodeManager', role: WorkerPlan['role']): WorkerPlan[] =>
    machines.map((worker) => ({ name: workerNames(worker)[daemon], role, worker }));
  return {
    nameNode: { name: 'nn1', role: 'namenode' },
    resourceManager: { name: 'rm1', role: 'resourcemanager' },
    workers: [...onEachMachine('dataNode', 'datanode'), ...onEachMachine('nodeManager', 'nodemanager')],
  };
}

export function workerNames({ number }: Worker): Readonly<{ dataNode: string; nodeManager: string }> {
  return { dataNode: `dn${number}`, nodeManager: `nm${number}` };
}

/** With one more worker, which gets this `number`. Without a rack, it is dealt the next one. */
export function grown(shape: Shape, rack?: string): Readonly<{ shape: Shape; number: number }> {
  const { nodes, removed = [], placed } = shape;
  if (nodes >= MAX_NODES) throw new Refusal('conflict', `A cluster can have at most ${MAX_NODES} nodes`);
  if (rack !== undefined && !RACK.test(rack)) {
    throw new Refusal('invalid', 'A rack is named like /rack3: a slash, then up to 63 of a-z, 0-9, _ and -');
  }
  const number = nodes + removed.length + 1;
  return {
    number,
    shape: { ...shape, nodes: nodes + 1, placed: rack ? { ...placed, [number]: rack } : placed },
  };
}

export function shrunk(shape: Shape, { number }: Worker): Shape {
  if (shape.nodes === 1) throw new Refusal('conflict', 'A cluster needs at least one node');
  return { ...shape, nodes: shape.nodes - 1, removed: [...(shape.removed ?? []), number] };
}

/** A worker that has been removed may keep its label in the settings. */
export function checkLabelledWorkers({ nodes, racks, removed = [] }: Shape, config: Configuration): void {
  const { workers } = planNodes({ nodes: nodes + removed.length, racks });
  const names = new Set(workers.filter(({ role }) => role === 'nodemanager').map(({ name }) => name));
  const stranger = config.get(workerLabels).find(({ node }) => !names.has(node));
  if (stranger === undefined) return;
  throw new ConfigurationError(
    `${stranger.node} is given a label, but the NodeManagers are nm1 to nm${names.size}`,
  );
}
