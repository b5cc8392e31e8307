import type { Host, Timer } from '../../../shared/host/host.ts';
import { IdleTimer } from '../../../shared/host/time.ts';
import { UnregisteredNodeException } from '../../../shared/protocol/hdfs/exceptions.ts';
import type { DatanodeId } from '../../../shared/protocol/hdfs/types.ts';
import type { Caller } from '../../../shared/rpc/service.ts';
import type { NameNodeSettings } from '../settings.ts';
import { DataNode, type DataNodeStatus } from './datanode.ts';
import { Mailbox } from './mailbox.ts';
import type { Topology } from './topology.ts';

export type Session = Readonly<{ node: DataNode; mailbox: Mailbox; silence: IdleTimer }>;

/** Follows each DataNode from registration to death. */
export class Sessions {
  readonly #byCaller = new WeakMap<Caller, Session>();
  /** The timers that would declare each node dead. */
  readonly #deadlines = new Map<DataNode, Timer[]>();
  readonly #staleTimers = new Map<DataNode, IdleTimer>();

  constructor(
    private readonly host: Host,
    private readonly settings: NameNodeSettings,
    private readonly topology: Topology,
    private readonly onStatus: (node: DataNode) => void,
  ) {}

  open(caller: Caller, id: DatanodeId, rack: string): DataNode {
    const { clock } = this.host;
    const node = this.topology.byUuid.get(id.datanodeUuid) ?? new DataNode(caller.user, id, rack);
    this.topology.byUuid.set(id.datanodeUuid, node);
    // The node may have noticed the loss of its last connection before we did.
    if (node.mailbox) this.#close(node, 'disconnected');
    this.#cancelDeadlines(node);

    const silence = new IdleTimer(clock, this.settings.silenceTimeoutMs, () => this.#declareDead(node));
    const session = { node, mailbox: new Mailbox(clock), silence };
    this.#byCaller.set(caller, session);
    this.#deadlines.set(node, [silence]);
    void caller.disconnected.then(() => this.#disconnected(session));

    Object.assign(node, { name: caller.user, id, rack, mailbox: session.mailbox });
    this.#heardFrom(node);
    this.#setStatus(node, 'reporting');
    return node;
  }

  /** The session that a call belongs to. Each call is a sign of life. */
  resume(caller: Caller): Session {
    const session = this.#byCaller.get(caller);
    if (!session || !isCurrent(session))
      throw UnregisteredNodeException(`${caller.user} must register first`);
    session.silence.touch();
    this.#heardFrom(session.node);
    return session;
  }

  fullyReported(node: DataNode): void {
    node.fullyReportedAtMs = node.heardAtMs;
    if (node.status === 'reporting') this.#setStatus(node, 'ready');
  }

  #heardFrom(node: DataNode): void {
    const { clock } = this.host;
    node.heardAtMs = clock.wallMs();
    node.isStale = false;
    const running = this.#staleTimers.get(node);
    running?.touch();
    if (running) return;
    const timer = new IdleTimer(clock, this.settings.staleIntervalMs, () => {
      node.isStale = true;
      this.#staleTimers.delete(node);
    });
    this.#staleTimers.set(node, timer);
  }

  #disconnected(session: Session): void {
    if (!isCurrent(session)) return;
    const { node } = session;
    const timer = this.host.clock.after(this.settings.disconnectedTimeoutMs, () => this.#declareDead(node));
    this.#deadlines.get(node)?.push(timer);
    this.#close(node, 'disconnected');
  }

  #declareDead(node: DataNode): void {
    this.#cancelDeadlines(node);
    this.#close(node, 'dead');
  }

  #cancelDeadlines(node: DataNode): void {
    for (const timer of this.#deadlines.get(node) ?? []) timer.cancel();
    this.#deadlines.delete(node);
  }

  #close(node: DataNode, status: 'disconnected' | 'dead'): void {
    node.mailbox = undefined;
    this.#setStatus(node, status);
  }

  #setStatus(node: DataNode, status: DataNodeStatus): void {
    node.status = status;
    this.topology.update(node);
    this.host.log.info({ node: node.name, status }, 'A DataNode changed its status');
    this.onStatus(node);
  }
}

function isCurrent({ node, mailbox }: Session): boolean {
  return node.mailbox === mailbox;
}
