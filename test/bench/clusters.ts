// The clusters that rows compare, all of one size and one durability.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import {
  FS_SHELL,
  type MiniCluster,
  type Outcome,
  type Peer,
  Program,
  startDaemons,
  startJava,
  startMiniCluster,
} from '../interop/harness/index.ts';

export const WORKERS = 4;

export const CLI = fileURLToPath(new URL('../../dist/minidoop.js', import.meta.url));

/** On both sides the NameNode syncs its edits, and DataNodes don't sync blocks, which is Hadoop's default. */
const SETTINGS = { 'dfs.datanode.synconclose': 'false' };
const PEER_SHAPE = { dataNodes: WORKERS, nodeManagers: WORKERS, set: SETTINGS };

/** Settings that one row needs on top of those. */
export type ExtraSettings = Readonly<Record<string, string>>;

export type Contestant = Readonly<{
  pids: readonly number[];
  /** A `HADOOP_CONF_DIR` for clients, Hadoop's or ours. */
  confDir: string;
  /** Runs the cluster's own `dfs` command, which must succeed. */
  dfs(args: readonly string[], input?: string): Promise<Outcome>;
  stop(): Promise<void>;
}>;

const running = new Set<Contestant>();

/** Lends a new cluster to `work`. */
export async function withCluster<C extends Contestant, T>(
  start: () => Promise<C>,
  work: (cluster: C) => Promise<T>,
): Promise<T> {
  const cluster = await start();
  running.add(cluster);
  try {
    return await work(cluster);
  } finally {
    running.delete(cluster);
    await cluster.stop();
  }
}

/** For an interrupted run: a detached minidoop would otherwise stay. */
export async function stopClusters(): Promise<void> {
  await Promise.allSettled([...running].map((cluster) => cluster.stop()));
}

export type Minidoop = Contestant & Readonly<{ cli(args: readonly string[]): Promise<Outcome> }>;

export async function minidoop(extra: ExtraSettings = {}, flags: readonly string[] = []): Promise<Minidoop> {
  const dir = await mkdtemp(join(tmpdir(), 'minidoop-bench-'));
  const cli = (args: readonly string[], input?: string) => {
    const options = { name: `minidoop ${args[0]}`, env: { MINIDOOP_DIR: dir } };
    return new Program(process.execPath, [CLI, ...args], options).success(input);
  };
  const settings = Object.entries({ ...SETTINGS, ...extra }).flatMap(([key, value]) => [
    '--set',
    `${key}=${value}`,
  ]);
  const { stdout } = await cli([
    'up',
    '--detach',
    '--json',
    '--random-ports',
    '--nodes',
    `${WORKERS}`,
    ...settings,
    ...flags,
  ]);
  const { pid, nodes, confDir } = JSON.parse(stdout);
  return {
    pids: [...new Set([pid, ...nodes.map((node: { pid: number }) => node.pid)])],
    confDir,
    cli,
    dfs: (args, input) => cli(['dfs', ...args], input),
    async stop() {
      await cli(['down']);
      await rm(dir, { recursive: true, force: true });
    },
  };
}

export function minidoopAsProcesses(): Promise<Minidoop> {
  return minidoop({}, ['--processes']);
}

export async function miniClusters(extra: ExtraSettings = {}): Promise<MiniCluster & Contestant> {
  return withFsShell(await startMiniCluster({ ...PEER_SHAPE, set: { ...SETTINGS, ...extra } }));
}

export async function daemons(): Promise<Peer & Contestant> {
  return withFsShell(await startDaemons(PEER_SHAPE));
}

/** The JVM is started directly, which spares the peer the time that the `hdfs` script takes. */
function withFsShell<P extends Peer>(peer: P): P & Contestant {
  const dfs: Contestant['dfs'] = async (args, input) => {
    return (await startJava(FS_SHELL, args, { confDir: peer.confDir })).success(input);
  };
  return { ...peer, dfs };
}
