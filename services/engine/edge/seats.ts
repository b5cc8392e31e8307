// The two places that a driver can run in.
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Configuration } from '../../../shared/config/configuration.ts';
import {
  type ClusterLocator,
  currentUser,
  findClientConfig,
} from '../../../shared/config/edge/client-config.ts';
import { realDisk } from '../../../shared/host/real/disk.ts';
import { installationDir } from '../../../shared/host/real/installation.ts';
import { type JobSetup, readContainer } from '../application/container.ts';
import { enclosingApplication } from '../application/enclosing-application.ts';
import { attachmentsOf } from '../application/files.ts';
import { type Runtime, YarnApplication } from '../application/yarn-application.ts';
import type { ContextSetup } from '../context.ts';
import { engineSettings } from '../settings.ts';
import { shippedIn } from './code/bundler.ts';
import { createCodePacker } from './code/packer.ts';
import { containerAddress, JOB_FOLDER, type JobMessage, WORK_DIR_VARIABLE } from './in-container.ts';
import { noteLocalFiles } from './spark-files.ts';
import { progressLines, progressPrinter, terminalLog } from './terminal.ts';

type Conf = Readonly<Record<string, string>>;
type Seat = ContextSetup & Readonly<{ address: { hostname: string; ip?: string }; locator?: ClusterLocator }>;
export type Submission = ClusterLocator & Readonly<{ conf?: Conf }>;

const { appName, queue, stagingRoot, maxAppAttempts, driverMemoryMb, driverOverheadMb, waitsForEnd } =
  engineSettings;
const { files, archives, nodeArchive, driverHost, masterMemoryMb, showProgress } = engineSettings;
const ONLY_IN_CLUSTER_MODE = [driverMemoryMb, driverOverheadMb, waitsForEnd];
export const ONLY_IN_CLIENT_MODE = [driverHost, masterMemoryMb];
const SETTLED_AT_SUBMISSION = [appName, queue, stagingRoot, maxAppAttempts, ...ONLY_IN_CLUSTER_MODE];

let hasTakenMaster = false;

/** What `minidoop submit` has left for its job, which shows progress unless told not to. */
export function readSubmission(): Submission {
  const json = process.env.MINIDOOP_SUBMIT;
  if (!json) return {};
  const submission: Submission = JSON.parse(json);
  return { ...submission, conf: { [showProgress.key]: 'true', ...submission.conf } };
}

/** Client mode. */
export async function onThisMachine(locator: ClusterLocator, conf: Conf): Promise<Seat> {
  const settings = new Configuration(conf).read(engineSettings);
  warnOfUnused(conf, ONLY_IN_CLUSTER_MODE, 'in client mode');
  noteLocalFiles(attachmentsOf(settings));
  const [config, runtime] = await Promise.all([findClientConfig(locator), readRuntime()]);
  return {
    address: { hostname: settings.driverHost },
    locator,
    conf,
    config,
    user: currentUser(),
    openApplication: (cluster, blueprint) => YarnApplication.reserve(cluster, blueprint, runtime),
    packer: createCodePacker(),
    listener: settings.showProgress ? progressPrinter() : undefined,
  };
}

export function isBesideMaster(): boolean {
  return process.env[WORK_DIR_VARIABLE] !== undefined && process.send !== undefined;
}

/** Cluster mode. `own` are the settings that the job itself gives. */
export async function besideMaster(own: Conf): Promise<Seat> {
  if (hasTakenMaster)
    throw new Error('In cluster mode a job has one context, and this job has made its own already');
  hasTakenMaster = true;
  warnOfUnused(own, [...SETTLED_AT_SUBMISSION, ...ONLY_IN_CLIENT_MODE], 'inside a job in cluster mode');
  const workDir = process.env[WORK_DIR_VARIABLE] ?? '';
  const container = await readContainer<JobSetup>(realDisk(false), { env: process.env, workDir });
  const staged = { [files.key]: '', [archives.key]: '', [nodeArchive.key]: '' };
  const tell = (message: JobMessage): void => void process.send?.(message);
  return {
    address: await containerAddress(),
    conf: { ...container.setup.job.conf, ...staged, ...own },
    config: container.config,
    user: container.setup.user,
    openApplication: enclosingApplication(container, (minidoopSetup) => tell({ minidoopSetup })),
    packer: createCodePacker(shippedIn(workDir, JOB_FOLDER)),
    listener: progressLines((minidoopProgress) => tell({ minidoopProgress })),
  };
}

export function warnOfUnused(conf: Conf, settings: readonly { key: string }[], where: string): void {
  for (const { key } of settings) {
    if (key in conf) terminalLog.warn({}, `The setting ${key} has no effect ${where}`);
  }
}

export async function readRuntime(): Promise<Runtime> {
  const program = await readFile(join(installationDir(), 'dist', 'container.js'));
  return { program, nodeDir: dirname(process.execPath) };
}
