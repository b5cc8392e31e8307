// The seam between a cluster and its daemons, each of which runs either in the cluster's process or in its own.
import type { Configuration } from '../../shared/config/configuration.ts';
import type { Disk, Host } from '../../shared/host/host.ts';
import type { ClusterEvents } from './events.ts';
import type { Conditions, Referee } from './faults/conditions.ts';
import type { StartedNameNode } from './roles/namenode.ts';
import type { StartedResourceManager } from './roles/resourcemanager.ts';
import type { StartedWorker, Starter } from './roles/role.ts';
import type { SettingsKeeper } from './settings.ts';
import type { NodePlan, Role } from './topology.ts';

export type Roles = Readonly<{
  namenode: StartedNameNode;
  resourcemanager: StartedResourceManager;
  datanode: StartedWorker;
  nodemanager: StartedWorker;
}>;

export type Starters = { readonly [R in Role]: Starter<Roles[R]> };

export type NodeState = 'up' | 'down' | 'paused';

/** What a node starts with. */
export type Assignment<R extends Role = Role> = Readonly<{
  plan: NodePlan<R>;
  config: Configuration;
  dataDir: string;
  secret: Buffer;
  superuser: string;
  conditions: Conditions;
}>;

/** What a node may turn to while it runs. */
export type Supervisor = Readonly<{ referee: Referee; settings: SettingsKeeper; events: ClusterEvents }>;

/** One life of a node. */
export interface NodeProcess<Started> {
  readonly hostname: string;
  /** A way to its files that no fault is in. */
  readonly disk: Disk;
  /** Only if it has an OS process to itself. */
  readonly pid?: number;
  /** Only if it runs in this one. */
  readonly host?: Host;
  start(): Promise<Started>;
  /** Resolves once they hold, or will as soon as the node runs again. */
  impose(conditions: Conditions): Promise<void>;
  pause(): void;
  resume(): void;
  /** Takes effect at once. Resolves when its ports and files are free for a successor. */
  kill(): Promise<void>;
}

/** `onChange` hears of what the cluster has not done itself, such as a crash or somebody's `kill -STOP`. */
export type Launch = <R extends Role>(
  assignment: Assignment<R>,
  supervisor: Supervisor,
  onChange: (state: NodeState) => void,
) => NodeProcess<Roles[R]>;
