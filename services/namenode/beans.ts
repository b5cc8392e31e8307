import type { DataNode } from './datanodes/datanode.ts';
import type { NameNode } from './namenode.ts';

export type Bean = Readonly<{ name: string; modelerType: string }>;

const PACKAGE = 'org.apache.hadoop.hdfs.server.namenode';

/** The JMX beans that scripts read to see whether Hadoop's NameNode is ready, under its names. */
export function beansOf(nameNode: NameNode, hostAndPort: string): Bean[] {
  const { state, safeMode, repair, topology } = nameNode;
  const nodes = topology.all();
  const live = nodes.filter(({ status }) => status !== 'dead');
  const dead = nodes.filter(({ status }) => status === 'dead');
  const total = (field: 'capacity' | 'dfsUsed' | 'remaining'): number =>
    live.reduce((sum, { info }) => sum + info[field], 0);

  const figures = {
    CapacityTotal: total('capacity'),
    CapacityUsed: total('dfsUsed'),
    CapacityRemaining: total('remaining'),
    BlocksTotal: state.blocks.size,
    FilesTotal: state.namespace.inodes.size,
    UnderReplicatedBlocks: repair.short.size,
    LowRedundancyBlocks: repair.short.size,
    NumLiveDataNodes: live.length,
    NumDeadDataNodes: dead.length,
  };
  return [
    bean('NameNodeStatus', `${PACKAGE}.NameNode`, {
      State: 'active',
      NNRole: 'NameNode',
      HostAndPort: hostAndPort,
      SecurityEnabled: false,
    }),
    bean('NameNodeInfo', `${PACKAGE}.FSNamesystem`, {
      Safemode: safeMode.isOn ? `Safe mode is ON. ${safeMode.tip}` : '',
      ClusterId: state.identity.current.clusterId,
      BlockPoolId: state.identity.current.poolId,
      Total: figures.CapacityTotal,
      Used: figures.CapacityUsed,
      Free: figures.CapacityRemaining,
      TotalBlocks: figures.BlocksTotal,
      NumberOfMissingBlocks: repair.missing.size,
      LiveNodes: nodesJson(live),
      DeadNodes: nodesJson(dead),
    }),
    bean('FSNamesystem', 'FSNamesystem', {
      'tag.Context': 'dfs',
      'tag.HAState': 'active',
      ...figures,
      MissingBlocks: repair.missing.size,
      CorruptBlocks: repair.corrupt.size,
      NumActiveClients: state.leases.byClient.size,
    }),
    bean('FSNamesystemState', `${PACKAGE}.FSNamesystem`, {
      FSState: safeMode.isOn ? 'safeMode' : 'Operational',
      ...figures,
    }),
  ];
}

function bean(name: string, modelerType: string, attributes: object): Bean {
  return { name: `Hadoop:service=NameNode,name=${name}`, modelerType, ...attributes };
}

/** JSON within a string, as Hadoop has it. */
function nodesJson(nodes: readonly DataNode[]): string {
  const entries = nodes.map(({ id, info, rack, blockIds }) => [
    `${id.hostName}:${id.xferPort}`,
    {
      infoAddr: `${id.ipAddr}:${id.infoPort}`,
      xferaddr: `${id.ipAddr}:${id.xferPort}`,
      uuid: id.datanodeUuid,
      location: rack,
      capacity: info.capacity,
      used: info.dfsUsed,
      remaining: info.remaining,
      numBlocks: blockIds.size,
    },
  ]);
  return JSON.stringify(Object.fromEntries(entries));
}
