import type { ChildProcess, Launch, Timer } from '../../../shared/host/host.ts';
import { type ContainerStatus, ExitStatus } from '../../../shared/protocol/yarn/records.ts';
import { SIGNAL_BY_COMMAND, type SignalCommand } from '../../../shared/protocol/yarn/signals.ts';
import type { ContainerTokenIdentifier } from '../../../shared/protocol/yarn/token-identifiers.ts';
import { asError } from '../../../shared/util/errors.ts';
import type { NodeContext } from '../node-context.ts';
import { type Effect, type Event, type Outcome, type State, step } from './lifecycle.ts';
import type { LaunchPlan } from './plan.ts';
import type { Workspace } from './workspace.ts';

/** Feeds a container's state machine with events, and carries out its effects. */
export class Container {
  #state: State = { phase: 'preparing' };
  #launch: Launch | undefined;
  #process: ChildProcess | undefined;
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
        this.#handle({ kind: 'exited', exitCode, errorOutput });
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

  #handle(event: Event): void {
    const [next, effect] = step(this.#state, event);
    this.#state = next;
    if (effect) this.#perform(effect);
  }

  #perform(effect: Effect): void {
    const { host, settings } = this.node;
    switch (effect) {
      case 'launch':
        this.#process = this.#launch && host.processes.launch(this.#launch);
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
