import { serveLogs } from '../../nodemanager/logs/edge/server.ts';
import { serveShuffle } from '../../nodemanager/shuffle/edge/server.ts';
import { serveResourceManagerWeb } from '../../resourcemanager/web/edge/server.ts';
import { serveDataNodeWeb, serveNameNodeWeb } from '../../webhdfs/edge/servers.ts';
import type { Starters } from '../node-process.ts';
import { dataNodeStarter } from '../roles/datanode.ts';
import { nameNodeStarter } from '../roles/namenode.ts';
import { nodeManagerStarter } from '../roles/nodemanager.ts';
import { resourceManagerStarter } from '../roles/resourcemanager.ts';

/** Each serves HTTP on its daemon's Host, so that the server dies with it. */
export const startersWithWeb: Starters = {
  namenode: nameNodeStarter(serveNameNodeWeb),
  resourcemanager: resourceManagerStarter(serveResourceManagerWeb),
  datanode: dataNodeStarter(serveDataNodeWeb),
  nodemanager: nodeManagerStarter({ shuffle: serveShuffle, containerLogs: serveLogs }),
};
