import type { Starters } from '../node-process.ts';
import type { Role } from '../topology.ts';

/** The daemons, each with its web servers. A process loads only those that it runs. */
export const loadStarter: { readonly [R in Role]: () => Promise<Starters[R]> } = {
  async namenode() {
    const { nameNodeStarter } = await import('../roles/namenode.ts');
    return nameNodeStarter((await import('../../webhdfs/edge/servers.ts')).serveNameNodeWeb);
  },
  async datanode() {
    const { dataNodeStarter } = await import('../roles/datanode.ts');
    return dataNodeStarter((await import('../../webhdfs/edge/servers.ts')).serveDataNodeWeb);
  },
  async resourcemanager() {
    const { resourceManagerStarter } = await import('../roles/resourcemanager.ts');
    const { serveResourceManagerWeb } = await import('../../resourcemanager/web/edge/server.ts');
    return resourceManagerStarter(serveResourceManagerWeb);
  },
  async nodemanager() {
    const { nodeManagerStarter } = await import('../roles/nodemanager.ts');
    const { serveShuffle } = await import('../../nodemanager/shuffle/edge/server.ts');
    const { serveLogs } = await import('../../nodemanager/logs/edge/server.ts');
    return nodeManagerStarter({ shuffle: serveShuffle, containerLogs: serveLogs });
  },
};

export async function loadStarters(): Promise<Starters> {
  const [namenode, resourcemanager, datanode, nodemanager] = await Promise.all([
    loadStarter.namenode(),
    loadStarter.resourcemanager(),
    loadStarter.datanode(),
    loadStarter.nodemanager(),
  ]);
  return { namenode, resourcemanager, datanode, nodemanager };
}
