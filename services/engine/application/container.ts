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
import type { Cluster } from './application.ts';
import { ENV_PREFIXES, launchEnvironment, variablesUnder, WITH_PATH } from './environment.ts';
import { type Attachment, containerFile, NODE_FOLDER, type StagedFiles, stageFiles } from './files.ts';
import { LAUNCHER, LAUNCHER_FILE, PROGRAM_FILE } from './launcher.ts';

/** Staged with the program that reads it, so the two always match. */
const SETUP_FILE = 'minidoop-setup.json';
const SECRET_ALIAS = 'minidoop.engine.secret';
const MIN_OVERHEAD_MB = 384;
const MAX_SEMI_SPACE_MB = 64;
/** Left to itself, glibc keeps the memory of freed buffers, which then counts against the container beside the heap. */
const ALLOCATOR_VARIABLES = {
  MALLOC_MMAP_THRESHOLD_: String(2 ** 20),
  MALLOC_TRIM_THRESHOLD_: String(32 * 2 ** 20),
};

/** A `driver` container holds the ApplicationMaster too. */
export type Role = 'appmaster' | 'driver' | 'executor';

export type Staging = Readonly<{
  user: string;
  stagingDir: string;
  /** Where to look for `node` before the machine's own PATH. */
  nodeDir: string;
  /** Hadoop's keys and Spark's. */
  config: Readonly<Record<string, string>>;
  files: StagedFiles;
}>;

/** For the containers that serve a running driver. */
export type Setup = Staging & Readonly<{ driver: Address }>;

/** For the container that is to run the driver. */
export type JobSetup = Staging & Readonly<{ job: Job }>;

export type Job = Readonly<{
  /** A script in the working folder, and its arguments. */
  command: readonly [script: string, ...args: string[]];
  /** The settings that it was submitted with. */
  conf: Readonly<Record<string, string>>;
  /** The name of a file that executors have no use for. */
  driverOnly: string;
}>;

/** Only the user may read the folder, since the settings can hold passwords. */
export async function stage<S extends Staging>(
  { host, hdfs }: Cluster,
  draft: S,
  attachments: readonly Attachment[],
  program?: Buffer,
): Promise<S> {
  const { stagingDir } = draft;
  await hdfs.mkdirs(stagingDir, { mode: 0o700 });
  const files = { ...draft.files, ...(await stageFiles(host.disk, hdfs, stagingDir, attachments)) };
  const add = async (name: string, content: Buffer | string): Promise<void> => {
    const path = posix.join(stagingDir, name);
    await hdfs.writeFile(path, content);
    files[name] = await containerFile(hdfs, path);
  };
  if (program) await Promise.all([add(PROGRAM_FILE, program), add(LAUNCHER_FILE, LAUNCHER)]);
  const setup = { ...draft, files };
  await hdfs.writeFile(posix.join(stagingDir, SETUP_FILE), JSON.stringify(setup));
  return setup;
}

export function resourceOf(role: Role, settings: EngineSettings): Resource {
  const { heapMb, overheadMb = Math.max(MIN_OVERHEAD_MB, Math.floor(heapMb / 10)) } = memoryOf(
    role,
    settings,
  );
  return { memoryMb: heapMb + overheadMb, vcores: role === 'executor' ? settings.executorCores : 1 };
}

export async function specOf(
  role: Role,
  hdfs: HdfsClient,
  setup: Staging,
  secret: Buffer,
): Promise<ContainerSpec> {
  const config = new Configuration(setup.config);
  const flags = nodeFlagsOf(role, config.read(engineSettings));
  // The archives at nodejs.org hold one folder, which is named after the release.
  const node = NODE_FOLDER in setup.files ? `${NODE_FOLDER}/*/bin/node` : 'node';
  const variables = variablesUnder(ENV_PREFIXES[role === 'executor' ? role : 'master'], config);
  return {
    command: `${WITH_PATH} ${node} ${flags.join(' ')} ${LAUNCHER_FILE} ${role} 1><LOG_DIR>/stdout 2><LOG_DIR>/stderr`,
    environment: launchEnvironment({ ...ALLOCATOR_VARIABLES, ...variables }, setup.nodeDir),
    files: {
      ...setup.files,
      [SETUP_FILE]: await containerFile(hdfs, posix.join(setup.stagingDir, SETUP_FILE)),
    },
    // Unlike the command and the environment, credentials appear in no log.
    credentials: { tokens: new Map(), secrets: new Map([[SECRET_ALIAS, secret]]) },
  };
}

function nodeFlagsOf(role: Role, settings: EngineSettings): string[] {
  const { heapMb } = memoryOf(role, settings);
  const heapLimit = `--max-old-space-size=${heapMb}`;
  if (role !== 'executor') return [heapLimit];
  // The larger the young generation, the more records die in it uncopied. It is three semi-spaces beyond the
  // heap's limit, and gets up to a quarter of the overhead.
  const youngMb = (resourceOf(role, settings).memoryMb - heapMb) / 4;
  const semiSpaceMb = Math.min(2 ** Math.floor(Math.log2(Math.max(youngMb / 3, 1))), MAX_SEMI_SPACE_MB);
  return [heapLimit, `--min-semi-space-size=${semiSpaceMb}`, `--max-semi-space-size=${semiSpaceMb}`];
}

function memoryOf(role: Role, settings: EngineSettings): { heapMb: number; overheadMb?: number } {
  return {
    appmaster: { heapMb: settings.masterMemoryMb },
    driver: { heapMb: settings.driverMemoryMb, overheadMb: settings.driverOverheadMb },
    executor: { heapMb: settings.executorMemoryMb, overheadMb: settings.executorOverheadMb },
  }[role];
}

export type ContainerProcess = Readonly<{
  env: Readonly<Record<string, string | undefined>>;
  workDir: string;
}>;

export type Container<S extends Staging = Setup> = Readonly<{
  id: ContainerId;
  workDir: string;
  setup: S;
  config: Configuration;
  settings: EngineSettings;
  credentials: Credentials;
  secret: Buffer;
}>;

export async function readContainer<S extends Staging = Setup>(
  disk: Disk,
  { env, workDir }: ContainerProcess,
): Promise<Container<S>> {
  const { CONTAINER_ID: id, HADOOP_TOKEN_FILE_LOCATION: tokenFile } = env;
  if (!id || !tokenFile) throw new Error('This program runs only in a YARN container');
  const setup: S = JSON.parse(String(await disk.readFile(posix.join(workDir, SETUP_FILE))));
  const credentials = decodeCredentials(await disk.readFile(tokenFile));
  const secret = credentials.secrets.get(SECRET_ALIAS);
  if (!secret) throw new Error(`The container's credentials lack ${SECRET_ALIAS}`);
  const config = new Configuration(setup.config);
  const settings = config.read(engineSettings);
  return { id: parseContainerId(id), workDir, setup, config, settings, credentials, secret };
}
