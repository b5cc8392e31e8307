import type { Disk, Host } from '../../shared/host/host.ts';
import type { Revocable } from '../../shared/host/revocable.ts';
import type { Conditions } from './faults/conditions.ts';
import { FaultLayer } from './faults/layer.ts';
import type { Assignment, Launch, NodeProcess, Roles, Starters, Supervisor } from './node-process.ts';
import type { Starter } from './roles/role.ts';
import { refreshable } from './settings.ts';
import type { NodePlan, Role } from './topology.ts';

/** `boot` makes the Host for one life of a node. That alone decides whether the cluster is real or simulated. */
export function inThisProcess(boot: (plan: NodePlan) => Revocable, starters: Starters): Launch {
  return (assignment, supervisor) =>
    new LocalProcess(boot(assignment.plan), starters[assignment.plan.role], assignment, supervisor);
}

/** A daemon on a Host of this process, with the faults' layer in between. */
export class LocalProcess<Started extends Roles[Role]> implements NodeProcess<Started> {
  readonly host: Host;
  readonly hostname: string;
  readonly disk: Disk;
  readonly #faults: FaultLayer;
  #started: Started | undefined;

  constructor(
    private readonly life: Revocable,
    private readonly starter: Starter<Started>,
    private readonly assignment: Assignment,
    private readonly supervisor: Supervisor,
  ) {
    const { host } = life;
    this.host = host;
    this.hostname = host.network.hostname;
    this.disk = host.disk;
    const log = supervisor.events.tap(assignment.plan.name, host.log);
    this.#faults = new FaultLayer({ ...host, log }, assignment.conditions, supervisor.referee);
  }

  async start(): Promise<Started> {
    const { plan, config, dataDir, secret, superuser } = this.assignment;
    const { settings, events } = this.supervisor;
    try {
      this.#started = await this.starter(this.#faults.host, {
        name: plan.name,
        rack: plan.worker?.rack ?? '',
        dataDir,
        secret,
        superuser,
        ...refreshable(config, settings),
        onAudit: (describe) => events.publish('audit', describe),
        prolongsSafeMode: () => this.#faults.holdsSafeMode,
      });
    } catch (err) {
      this.host.log.error({ err }, 'could not start');
      throw err;
    }
    // Faults that came or went during the start could not reach it.
    this.#started.reviewFaults?.();
    return this.#started;
  }

  async impose(conditions: Conditions): Promise<void> {
    this.#faults.impose(conditions);
    this.#started?.reviewFaults?.();
  }

  pause(): void {
    this.life.pause();
  }

  resume(): void {
    this.life.resume();
  }

  kill(): Promise<void> {
    this.host.log.info({}, 'stopped');
    return this.life.revoke();
  }
}
