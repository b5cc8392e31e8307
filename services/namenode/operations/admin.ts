import { posix } from 'node:path';
import { IllegalArgumentException, IOException } from '../../../shared/protocol/exceptions.ts';
import type { adminMethods, OpenFilesType } from '../../../shared/protocol/hdfs/client/admin.ts';
import { blockStatistics } from '../blocks/statistics.ts';
import { nodeReport, nodesOfType, storageReport } from '../datanodes/reports.ts';
import type { File } from '../state/inode.ts';
import type { Context, Operations } from './operation.ts';

export const adminOperations: Operations<typeof adminMethods> = {
  setSafeMode(context, { action }) {
    const { safeMode, permissions } = context;
    if (action !== 'SAFEMODE_GET') permissions.checkSuperuser(action.toLowerCase());
    if (action === 'SAFEMODE_ENTER') safeMode.enter();
    if (action === 'SAFEMODE_FORCE_EXIT') forceExit(context);
    if (action === 'SAFEMODE_LEAVE') safeMode.leave();
    return { result: safeMode.isOn };
  },

  getDatanodeReport(context, { type }) {
    context.permissions.checkSuperuser('datanodeReport');
    return { nodes: nodesOfType(context.topology, type).map(nodeReport) };
  },

  getDatanodeStorageReport(context, { type }) {
    context.permissions.checkSuperuser('getDatanodeStorageReport');
    return { reports: nodesOfType(context.topology, type).map(storageReport) };
  },

  async refreshNodes(context) {
    context.permissions.checkSuperuser('refreshNodes');
    await context.decommissioner.readExcludeFile();
    return {};
  },

  saveNamespace(context) {
    context.permissions.checkSuperuser('saveNamespace');
    if (!context.safeMode.isOn) {
      throw IOException('Safe mode should be turned ON in order to create namespace image.');
    }
    context.checkpoint();
    return { saved: true };
  },

  rollEdits(context) {
    context.permissions.checkSuperuser('rollEditLog');
    context.safeMode.refuse('Log not rolled');
    return { newSegmentTxId: context.checkpoint() + 1 };
  },

  /** The cookie is the id of the last block that was listed. */
  listCorruptFileBlocks(context, { path, cookie = '0' }) {
    context.permissions.checkSuperuser('listCorruptFileBlocks');
    const { state, repair, settings } = context;
    const blocks = [...repair.missing]
      .filter((id) => id > (Number(cookie) || 0))
      .sort((a, b) => a - b)
      .flatMap((id) => state.blocks.get(id) ?? [])
      .filter(({ file }) => isUnder(file, path))
      .slice(0, settings.corruptFilesLimit);
    return {
      corrupt: { files: blocks.map(({ file }) => file.path), cookie: String(blocks.at(-1)?.id ?? cookie) },
    };
  },

  listOpenFiles(context, { id: afterId, types, path = '/' }) {
    context.permissions.checkSuperuser('listOpenFiles');
    const files = openFiles(context, types)
      .filter((file) => file.id > afterId && isUnder(file, path))
      .sort((a, b) => a.id - b.id);
    const entries = files.slice(0, context.settings.openFilesLimit).map((file) => ({
      id: file.id,
      path: file.path,
      clientName: file.writer?.clientName ?? '',
      clientMachine: file.writer?.clientIp ?? '',
    }));
    return { entries, hasMore: entries.length < files.length, types };
  },

  getFsReplicatedBlockStats: blockStatistics,

  // `dfsadmin -report` asks for these two. No file here is erasure-coded, and no node is ever rated as slow.
  getFsECBlockGroupStats: () => ({
    lowRedundancy: 0,
    corruptBlocks: 0,
    missingBlocks: 0,
    blocksInFuture: 0,
    pendingDeletionBlocks: 0,
    highestPriorityLowRedundancyBlocks: 0,
    badlyDistributedBlocks: 0,
  }),

  getSlowDatanodeReport(context) {
    context.permissions.checkSuperuser('slowDataNodesReport');
    return { nodes: [] };
  },

  setBalancerBandwidth(context, { bandwidth }) {
    context.permissions.checkSuperuser('setBalancerBandwidth');
    // As in Hadoop, DataNodes take no notice of a rate that is not positive.
    if (bandwidth > 0)
      for (const { mailbox } of context.topology.all()) mailbox?.setBalancerBandwidth(bandwidth);
    return {};
  },
};

function forceExit(context: Context): void {
  for (const { node, report } of context.safeMode.forceExit()) {
    const { blockId, generationStamp } = report;
    // The id will be given out again, and the new block must not be mistaken for this one.
    if (generationStamp > context.state.identity.current.lastGenerationStamp) {
      context.commit({ kind: 'issueGenerationStamp', generationStamp });
    }
    node.mailbox?.delete(blockId, generationStamp);
  }
}

function openFiles({ state, decommissioner }: Context, types: readonly OpenFilesType[]): File[] {
  const files = [...state.leases.byClient.values()]
    .flatMap((lease) => [...lease.files])
    .filter(({ id }) => state.namespace.find(id));
  if (types.includes('ALL_OPEN_FILES')) return files;
  if (types.includes('BLOCKING_DECOMMISSION')) return files.filter((file) => decommissioner.isHeldUpBy(file));
  throw IllegalArgumentException('Unknown OpenFileType: []');
}

function isUnder({ path }: File, folder: string): boolean {
  return `${path}/`.startsWith(posix.join('/', folder, '/'));
}
