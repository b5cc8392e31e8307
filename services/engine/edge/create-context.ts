import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Configuration } from '../../../shared/config/configuration.ts';
import {
  type ClusterLocator,
  currentUser,
  findClientConfig,
} from '../../../shared/config/edge/client-config.ts';
import { createRealHost } from '../../../shared/host/real/index.ts';
import { type Context, startContext } from '../context.ts';
import { engineSettings } from '../settings.ts';
import { createCodePacker } from './code/packer.ts';
import { printProgress, terminalLog } from './terminal.ts';

export type ContextOptions = Readonly<{
  /** Under Spark's keys. As in Spark, these win over what `minidoop submit` was given. */
  conf?: Readonly<Record<string, string | number | boolean>>;
  /** Such as the result of `startCluster()`. By default, the cluster that `minidoop` commands use. */
  cluster?: Readonly<{ confDir: string }>;
}>;

type Submission = ClusterLocator & Pick<ContextOptions, 'conf'>;

/** Submits an application to YARN, with this process as its driver. Call `stop()` when done. */
export async function createContext(options: ContextOptions = {}): Promise<Context> {
  const submission = readSubmission();
  const given = Object.entries({ ...submission.conf, ...options.conf });
  const conf = Object.fromEntries(given.map(([key, value]) => [key, String(value)]));
  const { driverHost, showProgress } = new Configuration(conf).read(engineSettings);
  const [config, program] = await Promise.all([
    findClientConfig(options.cluster ? { hadoopConf: options.cluster.confDir } : submission),
    readContainerProgram(),
  ]);
  return startContext(createRealHost({ hostname: driverHost, log: terminalLog }), {
    conf,
    config,
    user: currentUser(),
    program,
    nodeDir: dirname(process.execPath),
    packer: createCodePacker(),
    listener: showProgress ? printProgress : undefined,
  });
}

/** What `minidoop submit` has left for its job, which shows progress unless told not to. */
function readSubmission(): Submission {
  const json = process.env.MINIDOOP_SUBMIT;
  if (!json) return {};
  const submission: Submission = JSON.parse(json);
  return { ...submission, conf: { [engineSettings.showProgress.key]: true, ...submission.conf } };
}

function readContainerProgram(): Promise<Buffer> {
  const packageDir = dirname(createRequire(import.meta.url).resolve('minidoop/package.json'));
  return readFile(join(packageDir, 'dist', 'container.js'));
}
