import { type NodeServers, startNodeManager } from '../../nodemanager/index.ts';
import { joining, type StartedWorker, type Starter } from './role.ts';

export function nodeManagerStarter(servers?: NodeServers): Starter<StartedWorker> {
  return async (host, setup) => {
    const { registered, killContainer } = await startNodeManager(host, setup, servers);
    return {
      controls: {
        ...joining(host, setup.name, registered),
        killContainer: async (id) => killContainer(id),
      },
    };
  };
}
