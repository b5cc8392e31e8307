import type { Configuration } from '../../shared/config/configuration.ts';
import type { Host } from '../../shared/host/host.ts';
import type { NodeId } from '../../shared/protocol/yarn/records.ts';
import type { NodeManagerSettings } from './settings.ts';

/** What every part of a NodeManager knows. */
export type NodeContext = Readonly<{
  host: Host;
  config: Configuration;
  settings: NodeManagerSettings;
  /** A function, because the port is known only once the node listens. */
  id(): NodeId;
  /** 0 on a node that serves no HTTP. */
  httpPort(): number;
}>;
