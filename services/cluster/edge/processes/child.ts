import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setting } from '../../../../shared/config/configuration.ts';
import type { Disk, Logger } from '../../../../shared/host/host.ts';
import { realDisk } from '../../../../shared/host/real/disk.ts';
import { installationDir } from '../../../../shared/host/real/installation.ts';
import { exitStatusOf, signalGroup } from '../../../../shared/host/real/processes.ts';
import { watchdogLines } from '../../../../shared/host/real/watchdog.ts';
import { asError } from '../../../../shared/util/errors.ts';
import type { Conditions } from '../../faults/conditions.ts';
import { unavailable } from '../../node.ts';
import type { Assignment, Launch, NodeProcess, NodeState, Roles, Supervisor } from '../../node-process.ts';
import type { NodePlan, Role } from '../../topology.ts';
import type { MachineOptions } from '../machine.ts';
import { identityOf } from '../worker-identity.ts';
import { type Channel, type DaemonEnd, openChannel, type SupervisorEnd } from './channel.ts';
import { watchStops } from './stops.ts';

const QUOTED_CHARS = 2000;

export function inChildProcesses(machine: MachineOptions, log: Logger): Launch {
  return (assignment, supervisor, onChange) =>
    new DaemonProcess(assignment, { ...supervisor, machine, log }, onChange);
}

type Parent = Supervisor & Readonly<{ machine: MachineOptions; log: Logger }>;

/** A daemon in an OS process of its own. `daemon.ts` is its far side. */
class DaemonProcess<Started extends Roles[Role]> implements NodeProcess<Started> {
  readonly hostname: string;
  readonly disk: Disk;
  readonly pid: number | undefined;
  readonly #child: ChildProcess;
  readonly #channel: Channel<DaemonEnd>;
  readonly #outputFile: string;
  /** Resolves to how it ended, once its containers have been killed too. */
  readonly #ended: Promise<string>;
  readonly #containerGroups = new Set<number>();
  #state: NodeState = 'up';
  /** A signal takes a moment, and until then the system's word must not count as news. */
  #wasSeenStopped = false;

  constructor(
    private readonly assignment: Assignment,
    private readonly parent: Parent,
    private readonly onChange: (state: NodeState) => void,
  ) {
    const { plan } = assignment;
    this.hostname = identityOf(plan).hostname;
    this.disk = realDisk(parent.machine.durable);
    this.#outputFile = join(parent.machine.logDir, `${plan.name}.out`);
    this.#child = spawnDaemon(plan, this.#outputFile);
    this.pid = this.#child.pid;
    this.#channel = openChannel<DaemonEnd>(this.#child, this.#supervisorEnd(), ['supply']);
    this.#ended = this.#watch();
  }

  async start(): Promise<Started> {
    const { config, ...assignment } = this.assignment;
    const order = { ...assignment, settings: config.toRecord(), machine: this.parent.machine };
    const report = await this.#channel.start(order).catch(async (error) => {
      throw this.#state === 'down' ? await this.#crash() : error;
    });
    // So that the settings without effect can be reported, as if the daemon had read them here.
    for (const key of report.readKeys) config.get(setting(key, String));
    for (const part of report.unhonoured) config.noteUnhonoured(part);
    const controls = report.controls.map((name) => [name, (...args: unknown[]) => this.#control(name, args)]);
    return { controls: Object.fromEntries(controls) } as Started;
  }

  async impose(conditions: Conditions): Promise<void> {
    // It fails only if the process ends or stops first. A stopped one finds them waiting when it goes on.
    const imposed = this.#channel.impose(conditions).catch(() => {});
    if (this.#state === 'up') await imposed;
  }

  pause(): void {
    this.#child.kill('SIGSTOP');
    this.#become('paused');
  }

  resume(): void {
    this.#child.kill('SIGCONT');
    this.#wasSeenStopped = false;
    this.#become('up');
  }

  async kill(): Promise<void> {
    this.#child.kill('SIGKILL');
    await this.#ended;
  }

  async #control(name: string, args: unknown[]): Promise<unknown> {
    if (this.#state !== 'up') throw unavailable(this.assignment.plan, this.#state);
    return this.#channel.control(name, args);
  }

  /** It quotes the output, since a first start that fails leaves no file behind. */
  async #crash(): Promise<Error> {
    const output = await readFile(this.#outputFile, 'utf8').catch(() => '');
    return new Error(`${await this.#ended}\n${output.slice(-QUOTED_CHARS)}`.trimEnd());
  }

  #supervisorEnd(): SupervisorEnd {
    const { referee, settings, events } = this.parent;
    return {
      ...referee,
      ...settings,
      publish: (type, event) => events.publish(type, () => event),
      noteGroup: (leaderPid, isAlive) => void this.#containerGroups[isAlive ? 'add' : 'delete'](leaderPid),
    };
  }

  async #watch(): Promise<string> {
    using watches = new DisposableStack();
    watches.defer(this.parent.events.addSupplier((wanted) => void this.#channel.supply(wanted)));
    if (this.pid) watches.defer(watchStops(this.pid, (isStopped) => this.#see(isStopped)));
    const ending = await once(this.#child, 'exit').then(
      ([status, signal]) => `its process ended with status ${exitStatusOf(status, signal)}`,
      (error) => asError(error).message,
    );
    // Their watchdogs do so too, but a moment later, when their folders may be in other hands.
    for (const leaderPid of this.#containerGroups) signalGroup(leaderPid, 'SIGKILL');
    this.#child.stdio?.[3]?.destroy();
    this.parent.log.info({ node: this.assignment.plan.name, pid: this.pid }, ending);
    this.#become('down');
    this.onChange('down');
    return ending;
  }

  #see(isStopped: boolean): void {
    if (isStopped === this.#wasSeenStopped) return;
    this.#wasSeenStopped = isStopped;
    this.#become(isStopped ? 'paused' : 'up');
    this.onChange(this.#state);
  }

  /** Nobody is left waiting for an answer that can't come. */
  #become(state: NodeState): void {
    this.#state = state;
    if (state === 'up') return;
    this.#channel.$rejectPendingCalls(({ reject }) => reject(unavailable(this.assignment.plan, state)));
  }
}

/**
 * A stopped process could not notice that its supervisor has died, so it gets a container's watchdog. In a group of
 * its own, it is spared the terminal's Ctrl-C, which is for the supervisor to act on.
 */
function spawnDaemon({ role, name }: NodePlan, outputFile: string): ChildProcess {
  const script = [...watchdogLines(randomUUID()), 'exec "$@" 3<&-'].join('\n');
  const command = [process.execPath, join(installationDir(), 'dist/daemon/main.js'), role, name];
  const output = openSync(outputFile, 'a');
  try {
    return spawn('/bin/bash', ['-c', script, 'minidoop-watchdog', ...command], {
      stdio: ['ignore', output, output, 'pipe', 'ipc'],
      serialization: 'advanced',
      detached: true,
    });
  } finally {
    closeSync(output);
  }
}
