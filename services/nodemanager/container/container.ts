import type { ChildProcess, Launch, Timer } from '../../../shared/host/host.ts';
import { present } from '../../../shared/protocol/yarn/exceptions.ts';
import { type ContainerStatus, ExitStatus } from '../../../shared/protocol/yarn/records.ts';
import { SIGNAL_BY_COMMAND, type SignalCommand } from '../../../shared/protocol/yarn/signals.ts';
import type { ContainerTokenIdentifier } from '../../../shared/protocol/yarn/token-identifiers.ts';
import { asError } from '../../../shared/util/errors.ts';
import type { NodeContext } from '../node-context.ts';
import { Gauge, NO_USAGE, type Usage } from './gauge.ts';
import { type Effect, type Event, type Outcome, type State, step } from './lifecycle.ts';
import type { LaunchPlan } from './plan.ts';
import type { Workspace } from './workspace.ts';

/** Feeds a container's state machine with events, and carries out its effects. */
export class Container {
  #state: State = { phase: 'preparing' };
  #launch: Launch | undefined;
  #process: ChildProcess | undefined;
  #gauge: Gauge | undefined;
  #grace: Timer | undefined;

  constructor(
    private readonly node: NodeContext,
    readonly grant: ContainerTokenIdentifier,
    private readonly workspace: Workspace,
    private readonly onEnd: () => void,
  ) {}

  get hasEnded(): boolean {
    return this.#state.phase === 'ended';
  }

  get usage(): Usage {
    return this.#gauge?.usage ?? NO_USAGE;
  }

  get status(): ContainerStatus {
    const { containerId, resource: capability } = this.grant;
    if (this.#state.phase === 'ended')
      return { containerId, capability, state: 'C_COMPLETE', ...this.#state.outcome };
    return { containerId, capability, state: 'C_RUNNING', exitStatus: ExitStatus.unset, diagnostics: '' };
  }

  /** Resolves when the container has ended and left nothing but its logs. Never rejects. */
  async run(plan: LaunchPlan): Promise<void> {
    try {
      this.#launch = await this.workspace.prepare(plan, () => this.hasEnded);
      this.#handle({ kind: 'prepared' });
      if (this.#process) {
        const exitCode = await this.#process.exited;
        this.#process = undefined;
        const errorOutput = exitCode === 0 ? '' : await this.workspace.errorOutput();
        this.#handle({ kind: 'exited', containerId: this.workspace.containerId, exitCode, errorOutput });
      }
    } catch (error) {
      this.#handle({ kind: 'failed', reason: asError(error).message });
    }
    await this.workspace.clear();
  }

  stop(outcome: Outcome): void {
    this.#handle({ kind: 'stop', outcome });
  }

  signal(command: SignalCommand): void {
    this.#process?.signal(SIGNAL_BY_COMMAND[command]);
  }

  /** Stops the container if it has outgrown its size. */
  async measure(): Promise<void> {
    const tree = await this.#process?.tree();
    // One that has exited meanwhile keeps its own status.
    if (!tree || !this.#process) return;
    const outcome = this.#gauge?.take(tree, this.node.host.clock.monotonicMs());
    if (outcome) this.stop(outcome);
  }

  #start(launch: Launch): void {
    const { host, settings } = this.node;
    this.#process = host.processes.launch(launch);
    const { memoryMb } = present(this.grant.resource, "the container's size");
    const subject = { containerId: this.workspace.containerId, pid: this.#process.pid, memoryMb };
    this.#gauge = new Gauge(settings, subject, host.clock.monotonicMs());
  }

  #handle(event: Event): void {
    const [next, effect] = step(this.#state, event);
    this.#state = next;
    if (effect) this.#perform(effect);
  }

  #perform(effect: Effect): void {
    const { host, settings } = this.node;
    switch (effect) {
      case 'launch':
        if (this.#launch) this.#start(this.#launch);
        break;
      case 'terminate':
        this.#process?.signal('SIGTERM');
        this.#grace = host.clock.after(settings.killGraceMs, () => this.#handle({ kind: 'graceOver' }));
        break;
      case 'kill':
        this.#process?.signal('SIGKILL');
        break;
      case 'reportEnd':
        this.#grace?.cancel();
        this.onEnd();
        break;
    }
  }
}
