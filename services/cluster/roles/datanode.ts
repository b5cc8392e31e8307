import type { Configuration } from '../../../shared/config/configuration.ts';
import type { Address, Host } from '../../../shared/host/host.ts';
import { startDataNode } from '../../datanode/index.ts';
import { joining, type StartedWorker, type Starter } from './role.ts';

type WebServer = (host: Host, config: Configuration) => Promise<Address>;

export function dataNodeStarter(serveWeb?: WebServer): Starter<StartedWorker> {
  return async (host, setup) => {
    const httpAddress = await serveWeb?.(host, setup.config);
    const { registered } = await startDataNode(host, { ...setup, httpPort: httpAddress?.port });
    return { controls: joining(host, setup.name, registered) };
  };
}
