// Hadoop's fsck runs inside the NameNode, behind HTTP. This one needs only the calls that any client has.
import { setting } from '../../../../shared/config/configuration.ts';
import { positiveInteger } from '../../../../shared/config/values.ts';
import type { HdfsClient } from '../../../../shared/hdfs/index.ts';
import { rackOf } from '../../../../shared/hdfs/status.ts';
import { AccessControlException } from '../../../../shared/protocol/exceptions.ts';
import { GENERIC_OPTIONS_USAGE } from '../../dfs/generic-options.ts';
import { formatDate } from '../java-format.ts';
import { asksForHelp, reasonOf, type Tool, type ToolContext } from '../tool.ts';
import { Checker, type LiveNode } from './checker.ts';
import { summarize } from './tally.ts';

const EXIT_CORRUPT = 1;
const EXIT_FAILURE = -1;

const FLAGS: ReadonlyMap<string, string> = new Map([
  ['-list-corruptfileblocks', 'list the blocks that have no good replica, with their files'],
  ['-delete', 'delete the files that have lost a block'],
  ['-openforwrite', 'check files that are being written too'],
  ['-files', 'print each file'],
  ['-blocks', 'with -files, print each block'],
  ['-locations', "with -blocks, print each replica's DataNode"],
  ['-racks', "with -blocks, print each replica's rack"],
  ['-storagepolicies', 'sum up the storage types that blocks are on'],
  ['-showprogress', 'has no effect'],
]);
const UNSUPPORTED = /^-(move|replicaDetails|upgradedomains|includeSnapshots|maintenance|blockId|replicate)$/;

const USAGE = [
  'Usage: hdfs fsck <path> [options]',
  ...[...FLAGS].map(([flag, meaning]) => `\t${flag}\t${meaning}`),
  '',
  GENERIC_OPTIONS_USAGE,
].join('\n');

const minReplication = setting('dfs.namenode.replication.min', positiveInteger, '1');

export const fsck: Tool = async (context, args) => {
  const { output, fail } = context;
  if (asksForHelp(args)) {
    output.print(USAGE);
    return 0;
  }
  if (args.length === 0) return fail(EXIT_FAILURE, USAGE);
  const flags = new Set(args.filter((word) => word.startsWith('-')));
  const [path = '/', second] = args.filter((word) => !flags.has(word));
  const unknown = [...flags].find((flag) => !FLAGS.has(flag));
  if (unknown && UNSUPPORTED.test(unknown))
    return fail(EXIT_FAILURE, `fsck: minidoop does not support ${unknown}`);
  if (unknown) return fail(EXIT_FAILURE, `fsck: Illegal option '${unknown}'`, USAGE);
  if (second) return fail(EXIT_FAILURE, `fsck: can only operate on one path at a time '${second}'`, USAGE);

  try {
    const fs = await context.hdfs(path);
    if (!(await fs.exists(path))) {
      const reason = `java.io.FileNotFoundException: File does not exist: ${fs.qualify(path)}`;
      // Hadoop reports success here.
      return fail(0, 'FileSystem is inaccessible due to:', reason, 'DFSck exiting.');
    }
    return await (flags.has('-list-corruptfileblocks')
      ? listLostBlocks(context, fs, path)
      : check(context, fs, fs.resolve(path), flags));
  } catch (error) {
    output.print(`${reasonOf(error)}\n\n\nFsck on path '${path}' FAILED`);
    return EXIT_FAILURE;
  }
};

async function check(
  { host, user, config, output }: ToolContext,
  fs: HdfsClient,
  path: string,
  flags: ReadonlySet<string>,
): Promise<number> {
  const { clock, network } = host;
  const startMs = clock.wallMs();
  output.print(
    `FSCK started by ${user} (auth:SIMPLE) from /${network.ip} for path ${path} at ${formatDate(startMs)}`,
  );
  const [nodes, { replication }] = await Promise.all([liveNodes(fs, path), fs.admin.serverDefaults()]);
  const cluster = {
    nodes: nodes.length,
    racks: new Set(nodes.map(rackOf)).size,
    defaultReplication: replication,
    minReplication: config.get(minReplication),
  };
  const checker = new Checker(flags, cluster, nodes, (text) => output.print(text, ''));
  for await (const entry of fs.admin.walk(path)) checker.check(entry);
  if (flags.has('-delete')) for (const file of checker.ruined) await fs.delete(file);

  const { tally } = checker;
  output.print(summarize(tally, cluster));
  if (flags.has('-storagepolicies')) output.print(`${checker.policies}`);
  const endMs = clock.wallMs();
  output.print(`FSCK ended at ${formatDate(endMs)} in ${Math.round(endMs - startMs)} milliseconds`);
  output.print(`\n\nThe filesystem under path '${path}' is ${tally.status}`);
  return tally.status === 'HEALTHY' ? 0 : EXIT_CORRUPT;
}

/** Only the superuser may list the DataNodes. Others learn of those that hold the path's blocks. */
async function liveNodes({ admin }: HdfsClient, path: string): Promise<LiveNode[]> {
  try {
    return await admin.dataNodes('LIVE');
  } catch (error) {
    if (!AccessControlException.is(error)) throw error;
  }
  const nodes = new Map<string, LiveNode>();
  for await (const { locations } of admin.walk(path)) {
    for (const node of locations?.blocks.flatMap((block) => block.locations) ?? []) {
      nodes.set(node.id.datanodeUuid, { ...node, adminState: 'NORMAL' });
    }
  }
  return [...nodes.values()];
}

/** The NameNode's own list names only the files. */
async function listLostBlocks({ output }: ToolContext, fs: HdfsClient, path: string): Promise<number> {
  let count = 0;
  for await (const { fullPath, replication, locations } of fs.admin.walk(path)) {
    const unfinished = locations?.isLastBlockComplete ? undefined : locations?.lastBlock;
    for (const { block, corrupt, locations: holders } of locations?.blocks ?? []) {
      if ((holders.length > 0 && !corrupt) || block.blockId === unfinished?.block.blockId) continue;
      if (count++ === 0) output.print(`The list of corrupt blocks under path '${path}' are:`);
      output.print(`blk_${block.blockId}\t${replication}\t${fullPath}`);
    }
  }
  output.print(`The filesystem under path '${path}' has ${count} CORRUPT blocks`);
  return count === 0 ? 0 : EXIT_FAILURE;
}
