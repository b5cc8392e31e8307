import { dirname, resolve } from 'node:path';
import { ConfigurationError } from '../../../shared/config/configuration.ts';
import { workerLabels } from '../../../shared/yarn/labels.ts';
import type { Values } from '../settings.ts';
import { MAX_NODES } from '../topology.ts';
import { withAllocationFile } from './allocation-file.ts';
import { type LoadEntry, scanLoad } from './load.ts';

export type ClusterOptions = Readonly<{
  /** Workers, each with a DataNode and a NodeManager. The default is 4. */
  nodes?: number;
  /** The default is 2. */
  racks?: number;
  /** Settings under Hadoop's keys. They win over those of `confDir` and `config`. */
  set?: Readonly<Record<string, string | number | boolean>>;
  /** YARN's node labels, by NodeManager: `{ nm1: 'gpu', nm2: 'spot(exclusive=false)' }`. */
  labels?: Readonly<Record<string, string>>;
  /** A Hadoop configuration folder. Its addresses and local folders are ignored. */
  confDir?: string;
  /** Local folders to copy into HDFS, each as `LOCAL_DIR[:HDFS_PATH]`. The default path is /FOLDER_NAME. */
  load?: readonly string[];
  /** A YAML file with any of the options above. Options given here win, and `load` adds to the file's. */
  config?: string;
}>;

/** The file and folder that settings come from, by absolute path, and those that win over them. */
export type Origin = Readonly<{ config?: string; confDir?: string; set: Values }>;

/** Options with their files read. What is undefined was not asked for. */
export type Wishes = Readonly<{
  nodes?: number;
  racks?: number;
  set: Readonly<Record<string, string>>;
  /** With one, `set` comes from a file or folder, and so is all that is wanted. */
  origin?: Origin;
  /** Keys of a configuration folder that are about the machines it was written for. */
  ignoredKeys: readonly string[];
  load: readonly LoadEntry[];
}>;

const NAMES_A_PLACE = /^fs\.(defaultFS|default\.name)$|[.-](address|hostname|bind-host|port|dirs?)(\.|$)/;
/** Queues are named by users, so their keys may contain any word. */
const QUEUE_KEY = /^yarn\.scheduler\.capacity\./;
/** DataNodes read its tags, such as `[SSD]`, and never its paths. */
const VOLUMES_KEY = 'dfs.datanode.data.dir';

export async function readWishes(options: ClusterOptions): Promise<Wishes> {
  const { config, confDir } = options;
  const { file, set, ignoredKeys } = await readFiles(options);
  const loads = await Promise.all([
    ...(file.load ?? []).map((load) => scanLoad(load, dirname(config ?? '.'))),
    ...(options.load ?? []).map((load) => scanLoad(load)),
  ]);
  const paths = { config: config && resolve(config), confDir: confDir && resolve(confDir) };
  return {
    nodes: checkedCount('nodes', options.nodes ?? file.nodes),
    racks: checkedCount('racks', options.racks ?? file.racks),
    set,
    origin: (config ?? confDir) === undefined ? undefined : { ...paths, set: settingsIn(options) },
    ignoredKeys,
    load: loads.flat(),
  };
}

/** The settings as they are now written. */
export async function readOrigin(origin: Origin): Promise<Values> {
  return (await readFiles(origin)).set;
}

export function asText(set: ClusterOptions['set'] = {}): Values {
  return Object.fromEntries(Object.entries(set).map(([key, value]) => [key, String(value)]));
}

async function readFiles(
  options: ClusterOptions,
): Promise<Pick<Wishes, 'set' | 'ignoredKeys'> & Readonly<{ file: ClusterOptions }>> {
  const file = options.config === undefined ? {} : await readConfigFile(options.config);
  const confDir = options.confDir ?? file.confDir;
  const fromFolder = confDir === undefined ? [] : await readConfDir(confDir);
  const isIgnored = ([key, value]: [string, string]): boolean =>
    NAMES_A_PLACE.test(key) && !QUEUE_KEY.test(key) && !(key === VOLUMES_KEY && value.includes('['));
  const honoured = Object.fromEntries(fromFolder.filter((entry) => !isIgnored(entry)));
  const set = { ...honoured, ...settingsIn(file), ...settingsIn(options) };
  return {
    file,
    set: await withAllocationFile(set, confDir ?? (options.config && dirname(options.config))),
    ignoredKeys: fromFolder.filter(isIgnored).map(([key]) => key),
  };
}

function settingsIn({ set, labels }: ClusterOptions): Values {
  const labelled = labels && Object.entries(labels).map(([node, label]) => `${node}=${label}`);
  return asText({ ...(labelled && { [workerLabels.key]: labelled.join(',') }), ...set });
}

// The parsers are loaded only by those who have a file for them.
async function readConfigFile(path: string): Promise<ClusterOptions> {
  const { confDir, ...rest } = await (await import('./config-file.ts')).parseConfigFile(path);
  return { ...rest, confDir: confDir && resolve(dirname(path), confDir) };
}

async function readConfDir(folder: string): Promise<[string, string][]> {
  const { readHadoopFolder } = await import('../../../shared/config/edge/hadoop-folder.ts');
  return Object.entries(await readHadoopFolder(folder));
}

function checkedCount(name: string, count: number | undefined): number | undefined {
  if (count === undefined || (Number.isInteger(count) && count >= 1 && count <= MAX_NODES)) return count;
  throw new ConfigurationError(`${name} is ${count}: expected a whole number from 1 to ${MAX_NODES}`);
}
