// The clients that the rows about file data compare: Hadoop's on each cluster, and ours on ours.
import assert from 'node:assert/strict';
import type { Hdfs } from '../../shared/hdfs/edge/index.ts';
import { type Program, startJava } from '../interop/harness/index.ts';
import { noise } from '../support/noise.ts';
import { connect } from './built-client.ts';
import { type Contestant, type ExtraSettings, miniClusters, minidoop, withCluster } from './clusters.ts';
import { elapsedMs, medians } from './measure.ts';
import type { Comparison } from './row.ts';

const PIECE = noise(1024 * 1024);

export const CLIENT_SETTINGS = {
  'dfs.replication': '3',
  // By default Hadoop's client sleeps 400 ms whenever it closes a file before the replicas are reported.
  'dfs.client.block.write.locateFollowingBlock.initial.delay.ms': '2',
  'dfs.client.block.write.locateFollowingBlock.retries': '15',
};

export const CLIENT_FLAGS = Object.entries(CLIENT_SETTINGS).flatMap((entry) => ['-D', entry.join('=')]);

/** The files are named 0, 1, 2 and so on, in the folder `path`. */
export type Files = Readonly<{ path: string; count: number; sizeBytes: number; writers: number }>;

export const LARGE_FILE: Files = { path: '/large', count: 1, sizeBytes: 2 ** 30, writers: 1 };

type Transfers = Readonly<{
  write(files: Files): Promise<unknown>;
  /** Resolves to the number of bytes read. */
  read(path: string): Promise<number>;
}>;

/** `observer` checks and clears up, outside the time that is measured. */
export type DataClient = Transfers & Readonly<{ observer: Hdfs }>;
export type DataClients = Readonly<Record<'javaOnPeer' | 'javaOnOurs' | 'oursOnOurs', DataClient>>;

export function withDataClients<T>(
  work: (clients: DataClients) => Promise<T>,
  settings?: ExtraSettings,
): Promise<T> {
  return withJavaClient(
    () => minidoop(settings),
    (javaOnOurs) =>
      withJavaClient(
        () => miniClusters(settings),
        (javaOnPeer) => {
          const { observer } = javaOnOurs;
          return work({ javaOnPeer, javaOnOurs, oursOnOurs: { ...ourTransfers(observer), observer } });
        },
      ),
  );
}

/** Both clients of our cluster, each against Hadoop's client on Hadoop. */
export async function compareClients(
  clients: DataClients,
  turns: Parameters<typeof medians>[0],
  sample: (client: DataClient) => Promise<number>,
): Promise<Comparison[]> {
  const { peer, java, ours } = await medians(turns, {
    peer: () => sample(clients.javaOnPeer),
    java: () => sample(clients.javaOnOurs),
    ours: () => sample(clients.oursOnOurs),
  });
  return [
    { against: 'HDFS, Java client on both', ours: java, peer },
    { against: 'HDFS, each with its own client', ours, peer },
  ];
}

export async function writingSeconds({ write, observer }: DataClient, files: Files): Promise<number> {
  const writingMs = await elapsedMs(() => write(files));
  const written = await observer.list(files.path);
  assert.deepEqual(
    written.map(({ sizeBytes, replication }) => ({ sizeBytes, replication })),
    Array(files.count).fill({ sizeBytes: files.sizeBytes, replication: 3 }),
  );
  return writingMs / 1000;
}

function withJavaClient<T>(
  start: () => Promise<Contestant>,
  work: (client: DataClient) => Promise<T>,
): Promise<T> {
  return withCluster(start, async ({ confDir }) => {
    const observer = await connect({ hadoopConf: confDir }, { set: CLIENT_SETTINGS });
    const jvm = await startJava('DataLoad', CLIENT_FLAGS, { confDir, logLevel: 'WARN' });
    try {
      return await work({ ...javaTransfers(jvm), observer });
    } finally {
      observer.close();
      await jvm.stop();
    }
  });
}

function javaTransfers(jvm: Program): Transfers {
  let lastCommandId = 0;
  async function command(fields: object): Promise<number> {
    const id = ++lastCommandId;
    jvm.stdin.write(`${JSON.stringify({ id, ...fields })}\n`);
    const [, bytes] = await jvm.waitFor('stdout', new RegExp(`^done ${id} (\\d+)\n`, 'm'));
    return Number(bytes);
  }
  return {
    write: (files) => command({ name: 'write', ...files }),
    read: (path) => command({ name: 'read', path }),
  };
}

function ourTransfers(fs: Hdfs): Transfers {
  return {
    write({ path, count, sizeBytes, writers }) {
      let next = 0;
      async function writeOneByOne(): Promise<void> {
        while (next < count) await fs.writeFile(`${path}/${next++}`, pieces(sizeBytes));
      }
      return Promise.all(Array.from({ length: writers }, writeOneByOne));
    },
    async read(path) {
      let bytes = 0;
      for await (const chunk of (await fs.open(path)).chunks()) bytes += chunk.length;
      return bytes;
    },
  };
}

function* pieces(sizeBytes: number): Generator<Buffer> {
  for (let left = sizeBytes; left > 0; left -= PIECE.length) yield PIECE.subarray(0, left);
}
