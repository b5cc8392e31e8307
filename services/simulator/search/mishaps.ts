// A seed's faults. Each seed has only a few kinds, and so enough of each for them to meet.
import type { Fault } from '../../cluster/faults/fault.ts';
import type { FaultEvent, RaceEvent } from '../race/race.ts';
import type { Dice } from './dice.ts';
import type { Layout } from './layout.ts';
import { ARCHIVE, ARCHIVED_AT_MS, type Workload } from './workload.ts';

const HOUR_MS = 3_600_000;
/** About when a job runs its first tasks, from its start. */
const FIRST_STAGE_MS = [105, 130] as const;
const HDFS_CALLS = [
  ...['create', 'append', 'addBlock', 'complete', 'fsync', 'updatePipeline', 'updateBlockForPipeline'],
  ...['rename2', 'delete', 'mkdirs', 'getBlockLocations', 'reportReplicas', 'reportRecovery', 'heartbeat'],
];
const YARN_CALLS = [
  ...['submitApplication', 'registerApplicationMaster', 'allocate', 'startContainers'],
  ...['finishApplicationMaster', 'getApplicationReport'],
];

type Blow = FaultEvent extends infer Event ? (Event extends unknown ? Omit<Event, 'at'> : never) : never;

/** What the fault is aimed at: the layout, and the operation that it is timed to meet. */
type Scene = Readonly<{ dice: Dice; layout: Layout; isJob: boolean }>;

const fault = (fault: Fault): Blow => ({ do: 'fault', fault });

const MISHAPS = {
  crash: (scene) => fault({ kind: scene.dice.pick(['kill', 'restart']), target: workers(scene) }),
  masterCrash: (scene) =>
    fault({ kind: scene.dice.pick(['kill', 'restart', 'restart']), target: master(scene) }),
  powerLoss: (scene) => ({
    do: 'powerLoss',
    target: scene.dice.chance(0.3) ? master(scene) : workers(scene),
  }),
  blackout: ({ layout }) => ({ do: 'powerLoss', target: ['nn1', ...racksOf(layout)].join() }),
  // One machine is back long before the others, and all leases lapse meanwhile.
  slowReturn: ({ dice, layout }) => {
    const target = `dn${dice.between(1, layout.nodes)}`;
    return [
      { do: 'powerLoss', target },
      fault({ kind: 'kill', target: racksOf(layout).join() }),
      fault({ kind: 'restart', target }),
      { do: 'advanceClock', by: HOUR_MS },
    ];
  },
  pause: (scene) => fault({ kind: 'pause', target: anyNodes(scene) }),
  partition: (scene) => fault({ kind: 'partition', target: anyNodes(scene) }),
  slow: (scene) => fault({ kind: 'slow', target: anyNodes(scene), latency: scene.dice.spread(2, 4000) }),
  fullDisk: (scene) => fault({ kind: 'disk-full', target: anyNodes(scene) }),
  lostReply: (scene) =>
    fault({ kind: 'rpc', method: call(scene), dropReply: true, times: scene.dice.between(1, 3) }),
  lateCall: (scene) => {
    const { dice } = scene;
    return fault({
      kind: 'rpc',
      method: call(scene),
      delay: dice.chance(0.5) ? dice.spread(5, 3000) : dice.between(3000, 20_000),
      times: dice.between(1, 3),
    });
  },
  ambush: (scene) => {
    const { dice, layout } = scene;
    const when = dice.chance(0.3)
      ? { bytes: dice.spread(1, layout.blockBytes) }
      : { call: call(scene), nth: 1 };
    return fault({ kind: dice.pick(['kill', 'kill', 'partition', 'pause']), target: anyNodes(scene), when });
  },
  safeMode: ({ dice }) => fault({ kind: dice.pick(['safe-mode', 'starting']) }),
  clockJump: ({ dice }) => ({ do: 'advanceClock', by: dice.pick([61_000, HOUR_MS]) }),
  corruption: ({ dice }) => fault({ kind: 'corrupt', path: dice.pick(ARCHIVE), block: 0, replicas: 1 }),
  // A failed disk is a lost replica, so it is always the same one.
  brokenDisk: () => fault({ kind: 'disk-error', target: 'dn1' }),
} satisfies Record<string, (scene: Scene) => Blow | Blow[]>;

export type Mishap = keyof typeof MISHAPS;

export function pickKinds(dice: Dice): Mishap[] {
  // Beside a fault that takes other nodes out of a pipeline, the failed disk could hold the last replica.
  if (dice.chance(0.04)) return ['brokenDisk', 'clockJump'];
  const kinds = (Object.keys(MISHAPS) as Mishap[]).filter((kind) => kind !== 'brokenDisk');
  return dice.some([...kinds, 'crash', 'powerLoss', 'lostReply', 'slowReturn'], dice.between(1, 5));
}

/** Most strike within milliseconds of an operation, where the narrow windows are. */
export function pickMishaps(
  dice: Dice,
  kinds: readonly Mishap[],
  layout: Layout,
  work: Workload,
): FaultEvent[] {
  const jobs = work.events.filter((event) => event.do === 'job');
  const victims: readonly RaceEvent[] = work.events.filter(({ at }) => at > ARCHIVED_AT_MS);
  const blows = Array.from({ length: dice.between(2, 12) }).flatMap((): FaultEvent[] => {
    const isJob = jobs.length > 0 && dice.chance(0.3);
    const offsetMs = isJob ? dice.spread(20, 500) : dice.between(-2, 12);
    const at = dice.pick(isJob ? jobs : victims).at + offsetMs;
    const struck = [MISHAPS[dice.pick(kinds)]({ dice, layout, isJob })]
      .flat()
      .map((blow) => ({ at, ...blow }));
    return dice.chance(0.7) ? [...struck, { at: at + outageMs(dice), do: 'heal' }] : struck;
  });
  return [...blows, ...jobs.filter(() => dice.chance(0.5)).map((job) => midStage(dice, layout, job))];
}

/** Half are long enough for the NameNode to give a node up, and to look at the leases. */
function outageMs(dice: Dice): number {
  return dice.chance(0.5) ? dice.spread(20, 2500) : dice.spread(2500, 20_000);
}

/** A job's first stage lasts only milliseconds, so chance alone would seldom take an executor out of it. */
function midStage(dice: Dice, { nodes }: Layout, job: RaceEvent): FaultEvent {
  const at = job.at + dice.between(...FIRST_STAGE_MS);
  return { at, ...fault({ kind: 'restart', target: `nm${dice.between(1, nodes)}` }) };
}

function racksOf({ racks }: Layout): string[] {
  return Array.from({ length: racks }, (_, index) => `/rack${index + 1}`);
}

function workers({ dice, layout, isJob }: Scene): string {
  if (dice.chance(0.15)) return dice.pick(racksOf(layout));
  const names = Array.from({ length: layout.nodes }, (_, index) => `${isJob ? 'nm' : 'dn'}${index + 1}`);
  return dice.some(names, dice.pick([1, 1, 1, 2])).join();
}

function master({ dice, isJob }: Scene): string {
  return isJob && dice.chance(0.8) ? 'rm1' : 'nn1';
}

function anyNodes(scene: Scene): string {
  return scene.dice.chance(0.25) ? master(scene) : workers(scene);
}

function call({ dice, isJob }: Scene): string {
  return dice.pick(isJob ? YARN_CALLS : HDFS_CALLS);
}
