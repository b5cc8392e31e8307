import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { asError } from '../../util/errors.ts';
import { decodeText } from '../../util/text.ts';
import { ALLOCATION_FILE_NAME } from '../allocation-file.ts';
import { ConfigurationError } from '../configuration.ts';
import { parseSiteXml, substituteReferences } from '../site-xml.ts';

/** In the order in which Hadoop loads them: a later file wins. */
const FILES = [
  'core-site.xml',
  'hdfs-site.xml',
  'yarn-site.xml',
  'mapred-site.xml',
  'capacity-scheduler.xml',
];

/** The settings in a folder laid out as a `HADOOP_CONF_DIR`. */
export async function readHadoopFolder(folder: string): Promise<Record<string, string>> {
  const present = await readdir(folder).catch((error): string[] => {
    throw new ConfigurationError(`Can't read the configuration folder ${folder}: ${asError(error).message}`);
  });
  const paths = FILES.filter((name) => present.includes(name)).map((name) => join(folder, name));
  if (paths.length === 0 && !present.includes(ALLOCATION_FILE_NAME))
    throw new ConfigurationError(`${folder} has none of ${FILES.join(', ')}`);
  return readSiteFiles(paths);
}

/** A later file wins, and a value may refer to a key of any of them. */
export async function readSiteFiles(paths: readonly string[]): Promise<Record<string, string>> {
  return substituteReferences(Object.assign({}, ...(await Promise.all(paths.map(readSiteFile)))));
}

async function readSiteFile(path: string): Promise<Record<string, string>> {
  try {
    return parseSiteXml(decodeText(await readFile(path)));
  } catch (error) {
    throw new ConfigurationError(`${path}: ${asError(error).message}`);
  }
}
