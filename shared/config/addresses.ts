import { parseAddress } from '../host/address.ts';
import type { Address } from '../host/host.ts';
import { type Setting, setting } from './configuration.ts';

function address(key: string, defaultPort: number): Setting<Address> {
  return setting(key, (value) => parseAddress(value, defaultPort), '127.0.0.1');
}

/** Where the masters are. A master listens on the port (0 picks a free one); everyone else dials the address. */
export const masterAddresses = {
  nameNode: address('dfs.namenode.rpc-address', 8020),
  nameNodeHttp: address('dfs.namenode.http-address', 9870),
  nameNodeForDataNodes: address('dfs.namenode.servicerpc-address', 0),
  resourceManager: address('yarn.resourcemanager.address', 8032),
  scheduler: address('yarn.resourcemanager.scheduler.address', 8030),
  resourceTracker: address('yarn.resourcemanager.resource-tracker.address', 8031),
  resourceManagerHttp: address('yarn.resourcemanager.webapp.address', 8088),
  resourceManagerAdmin: address('yarn.resourcemanager.admin.address', 8033),
} as const;

/** Many a `yarn-site.xml` names only the ResourceManager's host. It stands for each address that is not given. */
export function withResourceManagerHost(values: Readonly<Record<string, string>>): Record<string, string> {
  const host = values['yarn.resourcemanager.hostname'];
  if (!host) return values;
  const keys = Object.values(masterAddresses)
    .map(({ key }) => key)
    .filter((key) => key.startsWith('yarn.'));
  return { ...Object.fromEntries(keys.map((key) => [key, host])), ...values };
}
