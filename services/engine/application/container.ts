// What a container of the application is started with, and how it reads that back.
import { posix } from 'node:path';
import { Configuration } from '../../../shared/config/configuration.ts';
import type { HdfsClient } from '../../../shared/hdfs/index.ts';
import type { Address, Disk } from '../../../shared/host/host.ts';
import type { ContainerId, Resource } from '../../../shared/protocol/yarn/records.ts';
import {
  type ContainerSpec,
  type Credentials,
  decodeCredentials,
  parseContainerId,
} from '../../../shared/yarn/index.ts';
import { type EngineSettings, engineSettings } from '../settings.ts';

/** Holds the ApplicationMaster and the executor, and needs nothing but Node.js. */
export const PROGRAM_FILE = 'minidoop-container.mjs';
/** Staged with the program that reads it, so the two always match. */
const SETUP_FILE = 'minidoop-setup.json';
const SECRET_ALIAS = 'minidoop.engine.secret';
const MIN_OVERHEAD_MB = 384;

export type Role = 'appmaster' | 'executor';

export type Setup = Readonly<{
  driver: Address;
  user: string;
  stagingDir: string;
  /** Where to look for `node` before the machine's own PATH. */
  nodeDir: string;
  /** Hadoop's keys and Spark's. */
  config: Readonly<Record<string, string>>;
}>;

/** Only the user may read the folder, since the settings can hold passwords. */
export async function stage(hdfs: HdfsClient, setup: Setup, program: Buffer): Promise<void> {
  await hdfs.mkdirs(setup.stagingDir, { mode: 0o700 });
  await Promise.all([
    hdfs.writeFile(posix.join(setup.stagingDir, PROGRAM_FILE), program),
    hdfs.writeFile(posix.join(setup.stagingDir, SETUP_FILE), JSON.stringify(setup)),
  ]);
}

export function resourceOf(role: Role, settings: EngineSettings): Resource {
  const heapMb = heapMbOf(role, settings);
  const usualOverheadMb = Math.max(MIN_OVERHEAD_MB, Math.floor(heapMb / 10));
  if (role === 'appmaster') return { memoryMb: heapMb + usualOverheadMb, vcores: 1 };
  return {
    memoryMb: heapMb + (settings.executorOverheadMb ?? usualOverheadMb),
    vcores: settings.executorCores,
  };
}

/** Every container gets all of the staged files. */
export async function specOf(
  role: Role,
  hdfs: HdfsClient,
  setup: Setup,
  secret: Buffer,
): Promise<ContainerSpec> {
  const heapMb = heapMbOf(role, new Configuration(setup.config).read(engineSettings));
  const staged = await hdfs.list(setup.stagingDir);
  return {
    command: `node --max-old-space-size=${heapMb} ${PROGRAM_FILE} ${role} 1><LOG_DIR>/stdout 2><LOG_DIR>/stderr`,
    environment: { PATH: `${setup.nodeDir.replace(/["$`\\]/g, '\\$&')}:$PATH` },
    files: Object.fromEntries(
      staged.map(({ name, path, sizeBytes, modifiedMs }) => [
        name,
        { url: hdfs.qualify(path), sizeBytes, modifiedMs },
      ]),
    ),
    // Unlike the command and the environment, credentials appear in no log.
    credentials: { tokens: new Map(), secrets: new Map([[SECRET_ALIAS, secret]]) },
  };
}

function heapMbOf(role: Role, settings: EngineSettings): number {
  return role === 'appmaster' ? settings.masterMemoryMb : settings.executorMemoryMb;
}

export type ContainerProcess = Readonly<{
  env: Readonly<Record<string, string | undefined>>;
  workDir: string;
}>;

export type Container = Readonly<{
  id: ContainerId;
  workDir: string;
  setup: Setup;
  config: Configuration;
  settings: EngineSettings;
  credentials: Credentials;
  secret: Buffer;
}>;

export async function readContainer(disk: Disk, { env, workDir }: ContainerProcess): Promise<Container> {
  const { CONTAINER_ID: id, HADOOP_TOKEN_FILE_LOCATION: tokenFile } = env;
  if (!id || !tokenFile) throw new Error('This program runs only in a YARN container');
  const setup: Setup = JSON.parse(String(await disk.readFile(posix.join(workDir, SETUP_FILE))));
  const credentials = decodeCredentials(await disk.readFile(tokenFile));
  const secret = credentials.secrets.get(SECRET_ALIAS);
  if (!secret) throw new Error(`The container's credentials lack ${SECRET_ALIAS}`);
  const config = new Configuration(setup.config);
  const settings = config.read(engineSettings);
  return { id: parseContainerId(id), workDir, setup, config, settings, credentials, secret };
}
