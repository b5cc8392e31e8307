import { masterAddresses } from '../../../shared/config/addresses.ts';
import type { WorkerSetup } from '../../../shared/config/daemon.ts';
import { formatAddress } from '../../../shared/host/address.ts';
import type { Address, Host } from '../../../shared/host/host.ts';
import { withTimeout } from '../../../shared/host/time.ts';
import type { ContainerId } from '../../../shared/protocol/yarn/records.ts';
import type { NameNodeSetup } from '../../namenode/index.ts';
import type { Values } from '../settings.ts';

/** All that a daemon of any role may need. A master's `rack` is empty. */
export type NodeSetup = NameNodeSetup & WorkerSetup;

export type Started<Controls, Daemon = undefined> = Readonly<{
  /** What the cluster may ask of it. Each is asynchronous and takes and gives plain data, to work across processes. */
  controls: Controls;
  /** For tests and the simulator to look into. Absent if it is in another process. */
  daemon?: Daemon;
  reviewFaults?(): void;
}>;

export type Starter<Result> = (host: Host, setup: NodeSetup) => Promise<Result>;

export type StartedWorker = Started<
  Readonly<{
    joined(timeoutMs?: number): Promise<void>;
    /** A NodeManager's. Resolves to whether the container ran there. */
    killContainer?(id: ContainerId): Promise<boolean>;
  }>
>;

export function joining({ clock }: Host, name: string, registered: Promise<void>): StartedWorker['controls'] {
  const what = `waiting for ${name} to join the cluster`;
  return {
    joined: (timeoutMs) => (timeoutMs ? withTimeout(clock, timeoutMs, what, registered) : registered),
  };
}

/** An address is recorded as a setting, so that workers find the masters and a restarted master keeps its ports. */
export function at(name: keyof typeof masterAddresses, address: Address | undefined): Values {
  return address ? { [masterAddresses[name].key]: formatAddress(address) } : {};
}
