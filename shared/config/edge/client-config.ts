import { readFileSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { join, resolve } from 'node:path';
import { birthmarkOf } from '../../host/real/process-table.ts';
import { hasCode } from '../../util/errors.ts';
import { withResourceManagerHost } from '../addresses.ts';
import { Configuration } from '../configuration.ts';

/** Names a cluster: a minidoop folder, or a Hadoop configuration folder, which wins. */
export type ClusterLocator = Readonly<{ dir?: string; hadoopConf?: string }>;

/** What a running cluster tells its clients, in its folder. It spares them the parsing of XML. */
export const RUNNING_FILE = 'running.json';
export type Announcement = Readonly<{
  pid: number;
  birthmark: string;
  admin: string;
  clientSettings: Readonly<Record<string, string>>;
}>;

export function clusterDir(dir?: string): string {
  // As from --dir "$UNSET". Falling back would aim the command at a cluster that was not meant.
  if (dir === '') throw new Error("--dir is empty. It has to name the cluster's folder.");
  return resolve(dir || process.env.MINIDOOP_DIR || join(homedir(), '.minidoop'));
}

export function currentUser(): string {
  return process.env.HADOOP_USER_NAME || userInfo().username;
}

/** `HADOOP_CONF_DIR` is never consulted: it may well name somebody's production cluster. */
export async function findClientConfig({ dir, hadoopConf }: ClusterLocator = {}): Promise<Configuration> {
  if (hadoopConf === undefined) return new Configuration(requireRunning(clusterDir(dir)).clientSettings);
  const { readHadoopFolder } = await import('./hadoop-folder.ts');
  return new Configuration(withResourceManagerHost(await readHadoopFolder(hadoopConf)));
}

export function requireRunning(dir: string): Announcement {
  const running = findRunning(dir);
  if (!running) throw new Error(`No cluster is running in ${dir}. Start one with: minidoop up --detach`);
  return running;
}

export function findRunning(dir: string): Announcement | undefined {
  try {
    const running: Announcement = JSON.parse(readFileSync(join(dir, RUNNING_FILE), 'utf8'));
    // After a kill -9 the file is still there, and its ports may be another cluster's by now.
    return birthmarkOf(running.pid) === running.birthmark ? running : undefined;
  } catch (error) {
    if (hasCode(error, 'ENOENT') || hasCode(error, 'ENOTDIR')) return undefined;
    throw error;
  }
}
