import type { Starters } from '../node-process.ts';
import { dataNodeStarter } from './datanode.ts';
import { nameNodeStarter } from './namenode.ts';
import { nodeManagerStarter } from './nodemanager.ts';
import { resourceManagerStarter } from './resourcemanager.ts';

/** HTTP needs real sockets, so a simulated cluster has none. */
export const startersWithoutWeb: Starters = {
  namenode: nameNodeStarter(),
  resourcemanager: resourceManagerStarter(),
  datanode: dataNodeStarter(),
  nodemanager: nodeManagerStarter(),
};
