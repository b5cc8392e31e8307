import type { Resource } from '../../../shared/protocol/yarn/records.ts';
import type { Claim } from './claimant.ts';
import type { Partition } from './partition.ts';
import type { Queue } from './queue.ts';
import { minus, Usage } from './resources.ts';

/** What one user has in one leaf queue and partition. */
export class UserAccount {
  /** Reservations included. */
  readonly used = new Usage();
  readonly reserved = new Usage();
  /** The ApplicationMasters of active applications, whether or not they run yet. */
  readonly masters = new Usage();
  askingClaims = 0;

  constructor(readonly name: string) {}
}

/** A queue's books in one partition. Only leaves have users, masters and claims. */
export class Account {
  /** This account, then that of each queue above. */
  readonly lineage: readonly Account[];
  /** Reservations included, since they count against every limit. */
  readonly used = new Usage();
  readonly reserved = new Usage();
  readonly masters = new Usage();
  /** Of those, the ones that have a container. */
  readonly runningMasters = new Usage();
  readonly users = new Map<string, UserAccount>();
  /** Allocation looks at these alone, so idle queues and applications cost nothing. */
  readonly askingChildren: Account[] = [];
  readonly askingClaims: Claim[] = [];
  askingUsers = 0;

  constructor(
    readonly queue: Queue,
    readonly partition: Partition,
    readonly parent?: Account,
  ) {
    this.lineage = [this, ...(parent?.lineage ?? [])];
  }

  /** What its containers take, without reservations. */
  get held(): Resource {
    return minus(this.used, this.reserved);
  }

  get isAsking(): boolean {
    return this.askingChildren.length + this.askingClaims.length > 0;
  }

  userNamed(name: string): UserAccount {
    const user = this.users.get(name) ?? new UserAccount(name);
    this.users.set(name, user);
    return user;
  }

  countContainer(user: UserAccount, size: Resource, count: 1 | -1): void {
    user.used.add(size, count);
    for (const account of this.lineage) account.used.add(size, count);
  }

  countReservation(user: UserAccount, size: Resource, count: 1 | -1): void {
    this.countContainer(user, size, count);
    user.reserved.add(size, count);
    for (const account of this.lineage) account.reserved.add(size, count);
  }

  countMaster(user: UserAccount, size: Resource, count: 1 | -1): void {
    user.masters.add(size, count);
    this.masters.add(size, count);
  }

  setAsking(claim: Claim, asking: boolean): void {
    this.#countAskingClaim(claim.user, asking ? 1 : -1);
    this.#setMember(this.askingClaims, claim, asking);
  }

  #setMember<T>(members: T[], member: T, asking: boolean): void {
    const wasAsking = this.isAsking;
    if (asking) members.push(member);
    else members.splice(members.indexOf(member), 1);
    if (this.parent !== undefined && this.isAsking !== wasAsking) {
      this.parent.#setMember(this.parent.askingChildren, this, asking);
    }
  }

  #countAskingClaim(user: UserAccount, count: 1 | -1): void {
    const wasAsking = user.askingClaims > 0;
    user.askingClaims += count;
    if (wasAsking === user.askingClaims > 0) return;
    this.askingUsers += count;
  }
}
