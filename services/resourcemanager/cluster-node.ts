import { formatAddress } from '../../shared/host/address.ts';
import type { NodeCommand, NodeRegistration } from '../../shared/protocol/yarn/node-tracker.ts';
import type { NodeId } from '../../shared/protocol/yarn/records.ts';
import type { Utilization } from '../../shared/protocol/yarn/reports.ts';
import type { LiveContainer } from './containers.ts';
import { PoolNode } from './scheduler/partition.ts';

export type Order = Omit<NodeCommand, 'sequence'>;

export type Duty = 'RUNNING' | 'DECOMMISSIONING' | 'DECOMMISSIONED';

/** A NodeManager, from its registration until it is lost. */
export class ClusterNode extends PoolNode {
  readonly nodeId: NodeId;
  readonly httpAddress: string;
  readonly containers = new Set<LiveContainer>();
  /** Why it was given up, once it has been. */
  lostBecause: string | undefined;
  lastHeardWallMs = 0;
  containersUtilization: Utilization | undefined;
  /** What the administrator wants of it, whether or not it is lost. */
  duty: Duty = 'RUNNING';

  constructor(
    /** The daemon's name, which outlives its port. */
    readonly name: string,
    { nodeId, rack, capability, httpPort = 0 }: NodeRegistration,
    private readonly deliver: (order: Order) => void,
  ) {
    super(formatAddress(nodeId), nodeId.host, rack, capability);
    this.nodeId = nodeId;
    this.httpAddress = formatAddress({ host: nodeId.host, port: httpPort });
  }

  get state(): Duty | 'LOST' {
    return this.lostBecause === undefined || this.duty === 'DECOMMISSIONED' ? this.duty : 'LOST';
  }

  /** Whether the scheduler counts it. */
  get isInService(): boolean {
    return this.state === 'RUNNING' || this.state === 'DECOMMISSIONING';
  }

  /** What an administrator may call it. */
  get names(): string[] {
    return [this.name, this.host, this.id];
  }

  send(order: Order): void {
    if (this.lostBecause === undefined) this.deliver(order);
  }
}
