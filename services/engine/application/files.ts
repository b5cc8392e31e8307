// The files and archives that YARN puts in the working folder of an application's containers.
import { posix } from 'node:path';
import type { HdfsClient } from '../../../shared/hdfs/index.ts';
import { chunksOf } from '../../../shared/host/disk-chunks.ts';
import type { Disk } from '../../../shared/host/host.ts';
import { forEachConcurrently } from '../../../shared/util/concurrently.ts';
import type { ContainerFile } from '../../../shared/yarn/index.ts';
import type { EngineSettings } from '../settings.ts';

/** Where `spark.minidoop.nodeArchive` is unpacked. */
export const NODE_FOLDER = 'minidoop-node';

const UPLOADS_AT_ONCE = 4;
const ON_HDFS = /^hdfs:\//i;
const UNPACKABLE = /\.(zip|jar|tar|tar\.gz|tgz)$/i;
/** YARN writes a name into a shell script as it is. */
const UNSAFE_NAME = /^\.{0,2}$|[/$`"\\\p{Cc}]/u;
const TAKEN_NAME = /^(minidoop-.*|scratch|tmp|container_tokens|launch_container\.sh)$/;

export type Attachment = Readonly<{
  /** In the working folder. */
  name: string;
  /** A path on this machine, or an hdfs:// URL. */
  source: string;
  type: 'FILE' | 'ARCHIVE';
}>;

/** By their names in the working folder. */
export type StagedFiles = Readonly<Record<string, ContainerFile>>;

export function attachmentsOf({ files, archives, nodeArchive }: EngineSettings): Attachment[] {
  const all = [
    ...files.map((entry) => parseEntry(entry, 'FILE')),
    ...archives.map((entry) => parseEntry(entry, 'ARCHIVE')),
  ];
  if (nodeArchive) all.push({ name: NODE_FOLDER, source: parseSource(nodeArchive), type: 'ARCHIVE' });
  const names = new Set<string>();
  for (const { name, source, type } of all) {
    if (names.has(name))
      throw new Error(`Two files are to be named ${name}. Rename one, as in ${source}#NAME`);
    if (type === 'ARCHIVE' && !UNPACKABLE.test(source))
      throw new Error(`YARN unpacks only .zip, .jar, .tar, .tar.gz and .tgz files, which ${source} is not`);
    names.add(name);
  }
  return all;
}

export function isOnHdfs({ source }: Attachment): boolean {
  return ON_HDFS.test(source);
}

/** `PATH` or `PATH#NAME` */
function parseEntry(entry: string, type: Attachment['type']): Attachment {
  const [, path = entry, name = posix.basename(path)] = /^(.*)#([^/]*)$/s.exec(entry) ?? [];
  if (UNSAFE_NAME.test(name) || TAKEN_NAME.test(name))
    throw new Error(`A container can't have a file named "${name}". Rename it, as in ${path}#NAME`);
  return { name, source: parseSource(path), type };
}

function parseSource(path: string): string {
  if (ON_HDFS.test(path)) return path;
  const local = path.replace(/^file:(\/\/)?(?=\/)/i, '');
  if (/^\w+:\//.test(local)) throw new Error(`${path} is neither on this machine nor on HDFS`);
  return posix.resolve(local);
}

/** Copies local files into `folder`. Those on HDFS are used where they are. */
export async function stageFiles(
  disk: Disk,
  hdfs: HdfsClient,
  folder: string,
  attachments: readonly Attachment[],
): Promise<StagedFiles> {
  const staged: [string, ContainerFile][] = [];
  await forEachConcurrently([...attachments.entries()], UPLOADS_AT_ONCE, async ([index, attachment]) => {
    const { name, source, type } = attachment;
    let path = source;
    if (!isOnHdfs(attachment)) {
      requireFile(source, await disk.stat(source));
      // YARN tells an archive's format by the end of its name.
      path = posix.join(folder, `${index}-${posix.basename(source).replace(/[^\w.-]/g, '_')}`);
      await hdfs.writeFile(path, chunksOf(disk, source));
    }
    staged[index] = [name, { ...(await containerFile(hdfs, path)), type }];
  });
  return Object.fromEntries(staged);
}

export async function containerFile(hdfs: HdfsClient, path: string): Promise<ContainerFile> {
  const url = hdfs.qualify(path);
  const { sizeBytes, modifiedMs } = requireFile(url, await hdfs.stat(path));
  return { url, sizeBytes, modifiedMs };
}

function requireFile<Entry extends { isDirectory: boolean }>(path: string, entry: Entry | undefined): Entry {
  if (!entry) throw new Error(`There is no file ${path} to ship`);
  if (entry.isDirectory) throw new Error(`${path} is a folder. Pack it, and ship it as an archive`);
  return entry;
}
