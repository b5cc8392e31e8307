import type { Admin } from '../../../../shared/hdfs/admin.ts';
import { nodeName, rackOf } from '../../../../shared/hdfs/status.ts';
import type { AdminState, DatanodeReport } from '../../../../shared/protocol/hdfs/client/admin.ts';
import { formatBytes } from '../../../../shared/util/sizes.ts';
import { formatDate } from '../java-format.ts';
import type { AdminCommand } from './command.ts';

type Section = Readonly<{ flag: string; title: string; list(admin: Admin): Promise<DatanodeReport[]> }>;

const SECTIONS: readonly Section[] = [
  { flag: '-live', title: 'Live', list: (admin) => admin.dataNodes('LIVE') },
  { flag: '-dead', title: 'Dead', list: (admin) => admin.dataNodes('DEAD') },
  { flag: '-decommissioning', title: 'Decommissioning', list: (admin) => admin.dataNodes('DECOMMISSIONING') },
  {
    flag: '-enteringmaintenance',
    title: 'Entering maintenance',
    list: (admin) => admin.dataNodes('ENTERING_MAINTENANCE'),
  },
  { flag: '-inmaintenance', title: 'In maintenance', list: (admin) => admin.dataNodes('IN_MAINTENANCE') },
  { flag: '-slownodes', title: 'Slow', list: (admin) => admin.slowDataNodes() },
];

const STATE_NAMES: Record<AdminState, Readonly<{ report: string; topology: string }>> = {
  NORMAL: { report: 'Normal', topology: 'In Service' },
  DECOMMISSION_INPROGRESS: { report: 'Decommission in progress', topology: 'Decommission In Progress' },
  DECOMMISSIONED: { report: 'Decommissioned', topology: 'Decommissioned' },
  ENTERING_MAINTENANCE: { report: 'Entering maintenance', topology: 'Entering Maintenance' },
  IN_MAINTENANCE: { report: 'In maintenance', topology: 'In Maintenance' },
};

export const reportCommands: Record<string, AdminCommand> = {
  '-report': {
    usage: `[-report] ${SECTIONS.map(({ flag }) => `[${flag}]`).join(' ')}`,
    arity: [0, SECTIONS.length],
    async run({ hdfs, output }, flags) {
      const { admin } = await hdfs();
      output.print((await describeCluster(admin)).join('\n'));
      const named = SECTIONS.filter(({ flag }) => flags.includes(flag));
      for (const { title, list } of named.length > 0 ? named : SECTIONS) {
        const nodes = await list(admin);
        if (nodes.length > 0 || named.length > 0) output.print(`${title} datanodes (${nodes.length}):\n`);
        for (const node of nodes) output.print(`${describeNode(node).join('\n')}\n\n`);
      }
    },
  },

  '-printTopology': {
    usage: '[-printTopology]',
    arity: [0, 0],
    async run({ hdfs, output }) {
      const nodes = await (await hdfs()).admin.dataNodes();
      for (const rack of [...new Set(nodes.map(rackOf))].sort()) {
        output.print(`Rack: ${rack}`);
        for (const node of nodes.filter((candidate) => rackOf(candidate) === rack)) {
          output.print(`   ${fullName(node)} ${STATE_NAMES[node.adminState].topology}`);
        }
        output.print('');
      }
    },
  },
};

async function describeCluster(admin: Admin): Promise<string[]> {
  const [{ capacity, used, remaining }, isInSafeMode, blocks, groups] = await Promise.all([
    admin.stats(),
    admin.safeMode(),
    admin.blockStats(),
    admin.blockGroupStats(),
  ]);
  const backlog = (stats: typeof groups): [string, number | undefined][] => [
    ['Badly Distributed Blocks', stats.badlyDistributedBlocks],
    ['Low redundancy blocks with highest priority to recover', stats.highestPriorityLowRedundancyBlocks],
    ['Pending deletion blocks', stats.pendingDeletionBlocks],
  ];
  return [
    ...(isInSafeMode ? ['Safe mode is ON'] : []),
    `Configured Capacity: ${size(capacity)}`,
    `Present Capacity: ${size(used + remaining)}`,
    `DFS Remaining: ${size(remaining)}`,
    `DFS Used: ${size(used)}`,
    `DFS Used%: ${percent(used, used + remaining, 0)}`,
    'Replicated Blocks:',
    ...counts([
      ['Under replicated blocks', blocks.lowRedundancy],
      ['Blocks with corrupt replicas', blocks.corruptBlocks],
      ['Missing blocks', blocks.missingBlocks],
      ['Missing blocks (with replication factor 1)', blocks.missingReplOneBlocks],
      ...backlog(blocks),
    ]),
    'Erasure Coded Block Groups: ',
    ...counts([
      ['Low redundancy block groups', groups.lowRedundancy],
      ['Block groups with corrupt internal blocks', groups.corruptBlocks],
      ['Missing block groups', groups.missingBlocks],
      ...backlog(groups),
    ]),
    '',
    '-'.repeat(49),
  ];
}

function describeNode(node: DatanodeReport): string[] {
  const { capacity, dfsUsed, remaining, cacheCapacity, cacheUsed, lastBlockReportTime } = node;
  return [
    `Name: ${fullName(node)}`,
    `Hostname: ${node.id.hostName}`,
    ...(rackOf(node) === '/default-rack' ? [] : [`Rack: ${rackOf(node)}`]),
    `Decommission Status : ${STATE_NAMES[node.adminState].report}`,
    `Configured Capacity: ${size(capacity)}`,
    `DFS Used: ${size(dfsUsed)}`,
    `Non DFS Used: ${size(node.nonDfsUsed ?? Math.max(capacity - dfsUsed - remaining, 0))}`,
    `DFS Remaining: ${size(remaining)}`,
    `DFS Used%: ${percent(dfsUsed, capacity, 100)}`,
    `DFS Remaining%: ${percent(remaining, capacity, 0)}`,
    `Configured Cache Capacity: ${size(cacheCapacity)}`,
    `Cache Used: ${size(cacheUsed)}`,
    `Cache Remaining: ${size(cacheCapacity - cacheUsed)}`,
    `Cache Used%: ${percent(cacheUsed, cacheCapacity, 100)}`,
    `Cache Remaining%: ${percent(cacheCapacity - cacheUsed, cacheCapacity, 0)}`,
    `Xceivers: ${node.xceiverCount}`,
    `Last contact: ${formatDate(node.lastUpdate)}`,
    `Last Block Report: ${lastBlockReportTime === 0 ? 'Never' : formatDate(lastBlockReportTime)}`,
    `Num of Blocks: ${node.numBlocks}`,
  ];
}

function fullName(node: DatanodeReport): string {
  return `${nodeName(node)} (${node.id.hostName})`;
}

function size(bytes: number): string {
  return `${bytes} (${formatBytes(bytes)})`;
}

function percent(part: number, whole: number, ofNothing: number): string {
  return `${(whole > 0 ? (100 * part) / whole : ofNothing).toFixed(2)}%`;
}

/** Leaves out what an older NameNode does not count. */
function counts(rows: readonly [string, number | undefined][]): string[] {
  return rows.flatMap(([label, count]) => (count === undefined ? [] : [`\t${label}: ${count}`]));
}
