// One run gives the figures of all the metadata rows, since warming the JVMs up takes most of its time.
import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { Hdfs } from '../../../shared/hdfs/edge/index.ts';
import { type Peer, startMiniCluster } from '../../interop/harness/index.ts';
import { connect } from '../built-client.ts';
import { minidoop, withCluster } from '../clusters.ts';
import { median } from '../measure.ts';
import type { Comparison } from '../row.ts';
import { type Batch, JavaClient, type Load, ourLoad } from './loads.ts';

const STATTED = { folder: '/statted', files: 1000 };
/** More than a batch can create, so that it overwrites none. */
const ENDLESS_FILES = 1e9;
const CASES = [
  { kind: 'stats', threads: 16 },
  { kind: 'creates', threads: 16 },
  { kind: 'stats', threads: 1 },
  { kind: 'creates', threads: 1 },
] as const;
const BATCH_MS = 1000;
const RUNS = 3;
/** Linux counts CPU time in hundredths of a second. */
const TICK_MICROS = 10_000;

type Server = Pick<Peer, 'confDir' | 'pids'>;
type Case = (typeof CASES)[number];
type Side = Readonly<{ load: Load; server: Server; warmUpMs: number }>;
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
  const ourFs = await connect({ hadoopConf: ours.confDir });
  const peerFs = await connect({ hadoopConf: peer.confDir });
  const java = await JavaClient.start(peer.confDir);
  // Most of the warm-up goes to Apache's NameNode, whose compiler would otherwise count as its CPU time.
  const sides: Sides<Side> = {
    peer: { server: peer, load: java.loadOn(peerFs.url), warmUpMs: 28_000 },
    ourServer: { server: ours, load: java.loadOn(ourFs.url), warmUpMs: 4000 },
    ourClientAndServer: { server: ours, load: ourLoad(ourFs), warmUpMs: 2000 },
  };
  try {
    await Promise.all([ourFs, peerFs].map(createStatted));
    for (const side of Object.values(sides)) await warmUp(side);
    const measured: Result[] = [];
    for (const oneCase of CASES) measured.push(await measureCase(sides, oneCase));
    return measured;
  } finally {
    ourFs.close();
    peerFs.close();
    await java.jvm.stop();
  }
}

async function createStatted(fs: Hdfs): Promise<void> {
  const paths = Array.from({ length: STATTED.files }, (_, index) => `${STATTED.folder}/${index}`);
  await Promise.all(paths.map(async (path) => (await fs.create(path)).close()));
}

/** The busy cases take turns, so that the code is compiled for both. */
async function warmUp({ load, warmUpMs }: Side): Promise<void> {
  const busy = CASES.filter(({ threads }) => threads > 1);
  for (let spentMs = 0; spentMs < warmUpMs; spentMs += busy.length * BATCH_MS) {
    for (const oneCase of busy) await load(batchOf(oneCase));
  }
}

function batchOf({ kind, threads }: Case): Batch {
  const files = kind === 'stats' ? STATTED : { folder: `/${randomUUID()}`, files: ENDLESS_FILES };
  return { kind, threads, durationMs: BATCH_MS, ...files };
}

/** The sides take turns. A rate is the median of the runs. CPU time is their mean, since its clock is coarse. */
async function measureCase(sides: Sides<Side>, oneCase: Case): Promise<Result> {
  const { kind, threads } = oneCase;
  const entries = Object.entries(sides).map(([name, side]) => ({ name, side, samples: [] as Figures[] }));
  for (let run = 0; run < RUNS; run++) {
    for (const { side, samples } of entries) samples.push(await sample(side, batchOf(oneCase)));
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
  const startMs = performance.now();
  const count = await load(batch);
  const ms = performance.now() - startMs;
  const spentMicros = (await cpuMicros(server)) - beforeMicros;
  return { perSecond: (count / ms) * 1000, serverCpuMicros: spentMicros / count };
}

/** User and system time, of all threads. Both servers are one process. */
async function cpuMicros({ pids: [pid] }: Server): Promise<number> {
  const stat = await readFile(`/proc/${pid}/stat`, 'utf8');
  const [userTicks, systemTicks] = stat.slice(stat.lastIndexOf(')')).split(' ').slice(12, 14);
  return (Number(userTicks) + Number(systemTicks)) * TICK_MICROS;
}
