import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ALLOCATION_FILE_NAME, allocationText } from '../../../shared/config/allocation-file.ts';
import { formatSiteXml } from '../../../shared/config/site-xml.ts';

const CORE_FILE = 'core-site.xml';
const FILE_BY_PREFIX = [
  ['dfs.', 'hdfs-site.xml'],
  ['yarn.scheduler.capacity.', 'capacity-scheduler.xml'],
  ['yarn.app.mapreduce.', 'mapred-site.xml'],
  ['yarn.', 'yarn-site.xml'],
  ['mapred', 'mapred-site.xml'],
  ['', CORE_FILE],
] as const;

const jarsOf = (component: string): string[] =>
  ['*', 'lib/*'].map((jars) => `$HADOOP_HOME/share/hadoop/${component}/${jars}`);

/** What Hadoop's applications need, and would get from the start scripts and history server that we lack. */
function clientDefaults(settings: Readonly<Record<string, string>>): Record<string, string> {
  const classpath = settings['yarn.application.classpath'];
  const installed = ['$HADOOP_CONF_DIR', ...['common', 'hdfs', 'yarn', 'mapreduce'].flatMap(jarsOf)].join(
    ',',
  );
  return {
    'yarn.application.classpath': installed,
    'mapreduce.application.classpath': classpath ?? installed,
    'mapreduce.framework.name': 'yarn',
    // A client takes an empty address for "no history server", and asks the ResourceManager how the job ended.
    // An ApplicationMaster needs some host here, or it fails to unregister. Only containers have NM_HOST.
    // biome-ignore lint/suspicious/noTemplateCurlyInString: Hadoop expands it.
    'mapreduce.jobhistory.address': '${env.NM_HOST:-}',
  };
}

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
  await Promise.all(writes);
}

function fileOf(key: string): string {
  return FILE_BY_PREFIX.find(([prefix]) => key.startsWith(prefix))?.[1] ?? CORE_FILE;
}
