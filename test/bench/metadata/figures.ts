// One run gives the figures of all the metadata rows, since warming the JVMs up takes most of its time.
import { readFile } from 'node:fs/promises';
import { connect } from '../../../shared/hdfs/edge/index.ts';
import { type Peer, startMiniCluster } from '../../interop/harness/index.ts';
import { minidoop, withCluster } from '../clusters.ts';
import { elapsedMs, median } from '../measure.ts';
import type { Comparison } from '../row.ts';
import { type Batch, javaLoad, type Load, ourLoad } from './loads.ts';

const STATTED = { folder: '/statted', files: 1000 };
/** The busiest come first, and warm both sides up for the rest. */
const CASES = [
  { kind: 'stats', threads: 16, count: 30_000, warmUps: 6 },
  { kind: 'creates', threads: 16, count: 4000, warmUps: 6 },
  { kind: 'stats', threads: 1, count: 5000, warmUps: 1 },
  { kind: 'creates', threads: 1, count: 500, warmUps: 1 },
] as const;
const RUNS = 3;
/** Linux counts CPU time in hundredths of a second. */
const TICK_MICROS = 10_000;

type Server = Pick<Peer, 'confDir' | 'pids'>;
type Side = Readonly<{ load: Load; server: Server }>;
type Sides<T> = Readonly<Record<'peer' | 'ourServer' | 'ourClientAndServer', T>>;
type Figures = Readonly<{ perSecond: number; serverCpuMicros: number }>;
type Result = Sides<Figures> & Readonly<{ name: string }>;

let results: Promise<Result[]> | undefined;

/** For each case, that figure of ours beside that of the Java client on Apache's NameNode. */
export async function compareMetadata(
  ours: keyof Sides<never>,
  figure: keyof Figures,
): Promise<Comparison[]> {
  // The mini cluster's NameNode syncs its edits, as ours does. It writes no audit log, and ours does.
  results ??= withCluster(minidoop, async (server) => {
    const peer = await startMiniCluster({ dataNodes: 1 });
    return measureCases(server, peer).finally(() => peer.stop());
  });
  return (await results).map((result) => ({
    against: `NameNode, ${result.name}`,
    ours: result[ours][figure],
    peer: result.peer[figure],
  }));
}

async function measureCases(ours: Server, peer: Server): Promise<Result[]> {
  const sides: Sides<Side> = {
    peer: { server: peer, load: await javaLoad(peer.confDir) },
    ourServer: { server: ours, load: await javaLoad(ours.confDir) },
    ourClientAndServer: { server: ours, load: ourLoad(await connect({ hadoopConf: ours.confDir })) },
  };
  try {
    for (const { load } of [sides.peer, sides.ourServer]) {
      await load.run({ kind: 'creates', ...STATTED, count: STATTED.files, threads: 16 });
    }
    const measured: Result[] = [];
    for (const oneCase of CASES) measured.push(await measureCase(sides, oneCase));
    return measured;
  } finally {
    await Promise.all(Object.values(sides).map(({ load }) => load.stop()));
  }
}

/** The sides take turns. A rate is the median of the runs. CPU time is their mean, since its clock is coarse. */
async function measureCase(sides: Sides<Side>, oneCase: (typeof CASES)[number]): Promise<Result> {
  const { kind, threads, count, warmUps } = oneCase;
  const entries = Object.entries(sides).map(([name, side]) => ({ name, side, samples: [] as Figures[] }));
  for (let turn = -warmUps; turn < RUNS; turn++) {
    for (const { name, side, samples } of entries) {
      const files = kind === 'stats' ? STATTED : { folder: `/${name}/${threads}/${turn}`, files: count };
      const figures = await sample(side, { kind, threads, count, ...files });
      if (turn >= 0) samples.push(figures);
    }
  }
  const summaries = entries.map(({ name, samples }) => {
    const perSecond = median(samples.map((figures) => figures.perSecond));
    const serverCpuMicros = samples.reduce((mean, figures) => mean + figures.serverCpuMicros / RUNS, 0);
    return [name, { perSecond, serverCpuMicros }];
  });
  return { name: `${kind}, ${threads} at once`, ...Object.fromEntries(summaries) };
}

async function sample({ load, server }: Side, batch: Batch): Promise<Figures> {
  const beforeMicros = await cpuMicros(server);
  const ms = await elapsedMs(() => load.run(batch));
  const spentMicros = (await cpuMicros(server)) - beforeMicros;
  return { perSecond: (batch.count / ms) * 1000, serverCpuMicros: spentMicros / batch.count };
}

/** User and system time, of all threads. Both servers are one process. */
async function cpuMicros({ pids: [pid] }: Server): Promise<number> {
  const stat = await readFile(`/proc/${pid}/stat`, 'utf8');
  const [userTicks, systemTicks] = stat.slice(stat.lastIndexOf(')')).split(' ').slice(12, 14);
  return (Number(userTicks) + Number(systemTicks)) * TICK_MICROS;
}
