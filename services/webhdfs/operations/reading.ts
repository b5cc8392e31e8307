import { childPath } from '../../../shared/hdfs/path.ts';
import { HOT } from '../../../shared/hdfs/storage-policy.ts';
import { FileNotFoundException } from '../../../shared/protocol/exceptions.ts';
import type { DirectoryListing, LocatedBlocks } from '../../../shared/protocol/hdfs/types.ts';
import { LONG_MAX } from '../../../shared/protocol/schema.ts';
import { blockLocationJson, fileStatusJson, locatedBlocksJson } from '../json.ts';
import { type Call, type Operation, type Operations, Reply } from '../operation.ts';
import { boolean, byteCount } from '../parameters.ts';

const CHECKSUM_IDS = { CHECKSUM_NULL: 0, CHECKSUM_CRC32: 1, CHECKSUM_CRC32C: 2 } as const;

export const readingOperations: Operations = {
  'GET GETFILESTATUS': statusFrom('getFileInfo'),
  'GET GETFILELINKSTATUS': statusFrom('getFileLinkInfo'),

  // The first page is fetched before the status is sent, so that a failure gets its own.
  'GET LISTSTATUS': async (call) =>
    new Reply(200, { 'content-type': 'application/json' }, wholeListing(call, await pageAfter(call))),

  async 'GET LISTSTATUS_BATCH'(call) {
    const startAfter = Buffer.from(call.parameters.text('startafter') ?? '');
    const { partialListing, remainingEntries } = await pageAfter(call, startAfter);
    const FileStatuses = { FileStatus: partialListing.map(fileStatusJson) };
    return { DirectoryListing: { partialListing: { FileStatuses }, remainingEntries } };
  },

  'GET GETFILEBLOCKLOCATIONS': async (call) => ({
    BlockLocations: { BlockLocation: (await locate(call)).blocks.map(blockLocationJson) },
  }),
  'GET GET_BLOCK_LOCATIONS': async (call) => ({ LocatedBlocks: locatedBlocksJson(await locate(call)) }),

  'GET GETHOMEDIRECTORY': ({ fs }) => ({ Path: fs.homeDirectory }),
  'GET GETTRASHROOT': ({ fs }) => ({ Path: fs.trash.root }),

  async 'GET GETTRASHROOTS'({ fs, parameters }) {
    const homes = parameters.optional('allusers', boolean) ? '/user/*' : fs.homeDirectory;
    const roots = (await fs.glob(childPath(homes, '.Trash'))).map((root) => ({
      access_time: root.accessedMs,
      block_replication: root.replication,
      blocksize: root.blockSizeBytes,
      group: root.group,
      isdir: root.isDirectory,
      length: root.sizeBytes,
      modification_time: root.modifiedMs,
      owner: root.owner,
      path: root.path,
      permission: root.mode.toString(8),
    }));
    return { Paths: roots.length > 0 ? roots : null };
  },

  async 'GET GETSTATUS'({ nameNode }) {
    const { capacity, used, remaining } = await nameNode.call('getFsStats', {});
    return { FsStatus: { capacity, used, remaining } };
  },

  async 'GET GETSERVERDEFAULTS'({ nameNode }) {
    const { serverDefaults } = await nameNode.call('getServerDefaults', {});
    const { trashIntervalMinutes, checksumType, ...rest } = serverDefaults;
    return {
      FsServerDefaults: {
        ...rest,
        trashInterval: trashIntervalMinutes,
        checksumType: CHECKSUM_IDS[checksumType],
        defaultStoragePolicyId: HOT.id,
        keyProviderUri: '',
      },
    };
  },

  // What Hadoop answers with simple authentication, and for a path that is not erasure-coded.
  'GET GETDELEGATIONTOKEN': () => ({ Token: null }),
  'GET GETECPOLICY': ({ nameNode, path }) =>
    nameNode.call('getErasureCodingPolicy', { src: path }).then(() => null),
};

function statusFrom(method: 'getFileInfo' | 'getFileLinkInfo'): Operation {
  return async ({ nameNode, path }) => {
    const { status } = await nameNode.call(method, { src: path });
    if (!status) throw FileNotFoundException(`File does not exist: ${path}`);
    return { FileStatus: fileStatusJson(status) };
  };
}

async function pageAfter(
  { nameNode, path }: Call,
  startAfter: Buffer = Buffer.alloc(0),
): Promise<DirectoryListing> {
  const { dirList } = await nameNode.call('getListing', { src: path, startAfter, needLocation: false });
  if (!dirList) throw FileNotFoundException(`File ${path} does not exist.`);
  return dirList;
}

/** One entry a line, as Hadoop has it, and only one page in memory. */
async function* wholeListing(call: Call, firstPage: DirectoryListing): AsyncIterable<string> {
  yield '{"FileStatuses":{"FileStatus":[\n';
  let page = firstPage;
  for (let separator = ''; page.partialListing.length > 0; separator = ',\n') {
    yield separator + page.partialListing.map((entry) => JSON.stringify(fileStatusJson(entry))).join(',\n');
    if (page.remainingEntries === 0) break;
    page = await pageAfter(call, page.partialListing.at(-1)?.path);
  }
  yield '\n]}}\n';
}

async function locate({ nameNode, path, parameters }: Call): Promise<LocatedBlocks> {
  const offset = parameters.optional('offset', byteCount) ?? 0;
  const length = parameters.optional('length', byteCount) ?? LONG_MAX;
  const { locations } = await nameNode.call('getBlockLocations', { src: path, offset, length });
  if (!locations) throw FileNotFoundException(`File does not exist: ${path}`);
  return locations;
}
