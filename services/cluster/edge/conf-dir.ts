import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { formatSiteXml } from '../../../shared/config/site-xml.ts';

const CORE_FILE = 'core-site.xml';
const FILE_BY_PREFIX = [
  ['dfs.', 'hdfs-site.xml'],
  ['yarn.scheduler.capacity.', 'capacity-scheduler.xml'],
  ['yarn.', 'yarn-site.xml'],
  ['mapreduce.', 'mapred-site.xml'],
  ['', CORE_FILE],
] as const;

/** Writes a `HADOOP_CONF_DIR` for Hadoop's own clients. */
export async function writeConfDir(
  folder: string,
  settings: Readonly<Record<string, string>>,
): Promise<void> {
  await mkdir(folder, { recursive: true });
  const writes = FILE_BY_PREFIX.map(([, file]) => {
    const entries = Object.entries(settings).filter(([key]) => fileOf(key) === file);
    return writeFile(join(folder, file), formatSiteXml(Object.fromEntries(entries)));
  });
  await Promise.all(writes);
}

function fileOf(key: string): string {
  return FILE_BY_PREFIX.find(([prefix]) => key.startsWith(prefix))?.[1] ?? CORE_FILE;
}
