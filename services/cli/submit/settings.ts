import { basename, resolve } from 'node:path';
import type { ClusterLocator } from '../../../shared/config/edge/client-config.ts';

const KEYS_OF_FLAGS = {
  name: 'spark.app.name',
  queue: 'spark.yarn.queue',
  numExecutors: 'spark.executor.instances',
  executorCores: 'spark.executor.cores',
  executorMemory: 'spark.executor.memory',
  driverMemory: 'spark.driver.memory',
  files: 'spark.files',
  archives: 'spark.archives',
  nodeArchive: 'spark.minidoop.nodeArchive',
} as const;

type Flag = keyof typeof KEYS_OF_FLAGS;
type Conf = Readonly<Record<string, string>>;

export type SubmitOptions = ClusterLocator &
  Readonly<Partial<Record<Flag, string>> & { deployMode: 'client' | 'cluster'; conf?: Conf }>;

/** What `createContext()` reads from MINIDOOP_SUBMIT. As in spark-submit, a flag wins over `--conf`. */
export function submitSettings(job: string, options: SubmitOptions): ClusterLocator & { conf: Conf } {
  const conf: Record<string, string> = { [KEYS_OF_FLAGS.name]: basename(job), ...options.conf };
  for (const [flag, key] of Object.entries(KEYS_OF_FLAGS)) {
    const value = options[flag as Flag];
    if (value !== undefined) conf[key] = value;
  }
  // Absolute, because the job may change its working folder.
  const { dir, hadoopConf } = options;
  return { dir: dir && resolve(dir), hadoopConf: hadoopConf && resolve(hadoopConf), conf };
}
