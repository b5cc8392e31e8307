import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ALLOCATION_FILE_NAME, allocationText } from '../../../shared/config/allocation-file.ts';
import { formatSiteXml } from '../../../shared/config/site-xml.ts';
import { clientDefaults, LOG4J_PROPERTIES } from './client-defaults.ts';

const CORE_FILE = 'core-site.xml';
const FILE_BY_PREFIX = [
  ['dfs.', 'hdfs-site.xml'],
  ['yarn.scheduler.capacity.', 'capacity-scheduler.xml'],
  ['yarn.app.mapreduce.', 'mapred-site.xml'],
  ['yarn.', 'yarn-site.xml'],
  ['mapred', 'mapred-site.xml'],
  ['', CORE_FILE],
] as const;

/** Writes a `HADOOP_CONF_DIR` for Hadoop's own clients. */
export async function writeConfDir(
  folder: string,
  settings: Readonly<Record<string, string>>,
): Promise<void> {
  await mkdir(folder, { recursive: true });
  const { [allocationText.key]: allocations, ...properties } = settings;
  const all = Object.entries({ ...clientDefaults(settings), ...properties });
  const writes = FILE_BY_PREFIX.map(([, file]) => {
    const entries = all.filter(([key]) => fileOf(key) === file);
    return writeFile(join(folder, file), formatSiteXml(Object.fromEntries(entries)));
  });
  const allocationPath = join(folder, ALLOCATION_FILE_NAME);
  writes.push(
    allocations === undefined ? rm(allocationPath, { force: true }) : writeFile(allocationPath, allocations),
  );
  await Promise.all([...writes, writeFile(join(folder, 'log4j.properties'), LOG4J_PROPERTIES)]);
}

function fileOf(key: string): string {
  return FILE_BY_PREFIX.find(([prefix]) => key.startsWith(prefix))?.[1] ?? CORE_FILE;
}
