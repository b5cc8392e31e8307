import type { Resource } from '../../../shared/protocol/yarn/records.ts';
import type { AskTable } from './ask-table.ts';
import { Usage } from './resources.ts';

export type QueueLayout = Readonly<{ name: string; path: string; children: readonly QueueLayout[] }>;

/** What one user has in one leaf queue. */
export class QueueUser {
  readonly used = new Usage();
  applications = 0;
  askingApplications = 0;
  /** The memory of the ApplicationMasters of this user's active applications. */
  mastersMb = 0;

  constructor(readonly name: string) {}
}

/** One attempt of an application, as the scheduler sees it. */
export class Claimant {
  readonly used = new Usage();
  /** It gets nothing until the policy has let its ApplicationMaster in. */
  active = false;
  /** Active, and in want of containers. */
  asking = false;

  constructor(
    /** Rises with the time of submission. */
    readonly order: number,
    readonly queue: Queue,
    readonly user: QueueUser,
    readonly masterMb: number,
    readonly asks: AskTable,
  ) {}
}

/** A queue's books. What it is allowed is for the policy to say. Only leaves have applications and users. */
export class Queue {
  readonly name: string;
  readonly path: string;
  readonly children: readonly Queue[];
  /** This queue, then each one above it. */
  readonly lineage: readonly Queue[];
  readonly used = new Usage();
  /** Here and below. */
  applications = 0;
  mastersMb = 0;
  readonly users = new Map<string, QueueUser>();
  readonly inactive: Claimant[] = [];
  /** Allocation visits these alone, so idle queues and applications cost nothing. */
  readonly askingChildren: Queue[] = [];
  readonly askingClaimants: Claimant[] = [];
  askingUsers = 0;
  askingUsersMb = 0;

  constructor(
    layout: QueueLayout,
    readonly parent?: Queue,
  ) {
    this.name = layout.name;
    this.path = layout.path;
    this.lineage = [this, ...(parent?.lineage ?? [])];
    this.children = layout.children.map((child) => new Queue(child, this));
  }

  get isLeaf(): boolean {
    return this.children.length === 0;
  }

  get isAsking(): boolean {
    return this.askingChildren.length + this.askingClaimants.length > 0;
  }

  /** This queue and all below it, parents first. */
  subtree(): Queue[] {
    return [this, ...this.children.flatMap((child) => child.subtree())];
  }

  userNamed(name: string): QueueUser {
    const user = this.users.get(name) ?? new QueueUser(name);
    this.users.set(name, user);
    return user;
  }

  enter(claimant: Claimant): void {
    this.inactive.push(claimant);
    this.#countApplication(claimant, 1);
  }

  activate(claimant: Claimant): void {
    remove(this.inactive, claimant);
    claimant.active = true;
    this.#countMaster(claimant, 1);
    this.noteAsks(claimant);
  }

  leave(claimant: Claimant): void {
    if (claimant.active) this.#countMaster(claimant, -1);
    else remove(this.inactive, claimant);
    claimant.active = false;
    this.noteAsks(claimant);
    this.#countApplication(claimant, -1);
    if (claimant.user.applications === 0) this.users.delete(claimant.user.name);
  }

  countContainer(claimant: Claimant, size: Resource, count: 1 | -1): void {
    claimant.used.add(size, count);
    claimant.user.used.add(size, count);
    if (claimant.user.askingApplications > 0) this.askingUsersMb += count * size.memoryMb;
    for (const queue of this.lineage) queue.used.add(size, count);
  }

  /** Brings the indexes of demand up to date, after a change to the claimant's asks. */
  noteAsks(claimant: Claimant): void {
    const asking = claimant.active && claimant.asks.inOrder.length > 0;
    if (asking === claimant.asking) return;
    claimant.asking = asking;
    this.#countAskingApplication(claimant.user, asking ? 1 : -1);
    this.#setAsking(this.askingClaimants, claimant, asking);
  }

  #setAsking<T>(members: T[], member: T, asking: boolean): void {
    const wasAsking = this.isAsking;
    if (asking) members.push(member);
    else remove(members, member);
    if (this.parent !== undefined && this.isAsking !== wasAsking) {
      this.parent.#setAsking(this.parent.askingChildren, this, asking);
    }
  }

  #countAskingApplication(user: QueueUser, count: 1 | -1): void {
    const wasAsking = user.askingApplications > 0;
    user.askingApplications += count;
    if (wasAsking === user.askingApplications > 0) return;
    this.askingUsers += count;
    this.askingUsersMb += count * user.used.memoryMb;
  }

  #countApplication({ user }: Claimant, count: 1 | -1): void {
    user.applications += count;
    for (const queue of this.lineage) queue.applications += count;
  }

  #countMaster({ user, masterMb }: Claimant, count: 1 | -1): void {
    user.mastersMb += count * masterMb;
    this.mastersMb += count * masterMb;
  }
}

function remove<T>(items: T[], item: T): void {
  items.splice(items.indexOf(item), 1);
}
