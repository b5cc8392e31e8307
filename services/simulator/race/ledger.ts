import { HadoopError, RetriableException } from '../../../shared/protocol/exceptions.ts';
import { RpcConnectionError } from '../../../shared/rpc/client.ts';
import { asError } from '../../../shared/util/errors.ts';
import type { Cluster } from '../../cluster/cluster.ts';
import { Violation } from '../scenario/testbed.ts';
import { Content, type Promises } from './content.ts';
import { History, type Span, type Transition } from './history.ts';
import type { Race } from './race.ts';
import { type Answer, type Change, type Entry, isWithin, Tree } from './tree.ts';

/** Stands for the id of a file whose `create` got no answer. */
export const UNKNOWN_ID = 0;

/** The wordings of a refusal by the tree's shape. Any other error is a violation, unless a fault explains it. */
const REFUSAL =
  /^(FileNotFound|FileAlreadyExists|ParentNotDirectory|AlreadyBeingCreated|RecoveryInProgress)Exception|\(is not a directory\)|must both be directories|directory is not empty|under source/;

/** One operation on the namespace: how to ask the NameNode, and how to ask the model. */
export type Mutation<Reply> = Readonly<{
  text: string;
  call(): Promise<Reply>;
  /** `reply` is undefined if the call has failed. */
  apply(tree: Tree, reply: Reply | undefined): Change;
  isRefusal?(reply: Reply): boolean;
  /** Where it adds bytes. The model knows no sizes, so a space quota there may refuse it. */
  fills?: string;
  /** The NameNode remembers no answer to it, so each retry is applied anew. */
  isIdempotent?: boolean;
}>;

/** All that the clients of a race have been told, kept apart from the cluster so as to judge it. */
export class Ledger {
  /** Until then every call has been made just once. */
  hasSeenFaults = false;
  readonly #history = new History<Tree>();
  readonly #contents = new Map<number, Content>();
  readonly #createdIds = new Set<number>();
  /** The calls that may yet take effect, each with the life of the NameNode that may have received it. */
  readonly #unanswered = new Map<Span, unknown>();
  readonly #powerLosses = new Map<string, number>();

  constructor(
    private readonly cluster: Cluster,
    private readonly quotas: Race['quotas'],
  ) {}

  contentOf(fileId: number): Content {
    return this.#contents.getOrInsertComputed(fileId, () => new Content());
  }

  /** Of every file, since only the end of the race tells which one a path named. */
  promises(): (fileId: number) => Promises {
    const all = new Map(this.#contents.entries().map(([id, content]) => [id, content.promises()]));
    return (fileId) => all.get(fileId) ?? new Map();
  }

  /** Tells of each file why it can't have held these bytes, or undefined if it can. */
  objections(actual: Buffer, promises: (fileId: number) => Promises): Map<number, string | undefined> {
    return new Map(
      this.#contents.entries().map(([id, content]) => [id, content.objectTo(actual, promises(id))]),
    );
  }

  created(fileId: number): void {
    if (this.#createdIds.has(fileId)) throw new Violation(`Two files were given the id ${fileId}`);
    this.#createdIds.add(fileId);
  }

  /** How the model knows a file. Ask only once all calls have ended. */
  entryOf(fileId: number): Entry {
    return this.#createdIds.has(fileId) ? fileId : UNKNOWN_ID;
  }

  lostPower(host: string): void {
    this.#powerLosses.set(host, (this.#powerLosses.get(host) ?? 0) + 1);
    for (const { stretches } of this.#contents.values()) for (const each of stretches) each.lostPower(host);
  }

  /** Tells later whether a machine has had power ever since. */
  watchPower(): (host: string) => boolean {
    const before = new Map(this.#powerLosses);
    return (host) => this.#powerLosses.get(host) === before.get(host);
  }

  /** Rejects as `call` does. */
  async mutate<Reply>(mutation: Mutation<Reply>): Promise<Reply> {
    const { text, apply, fills } = mutation;
    const span = this.#begin();
    const record = (answer: Answer, reply?: Reply): void => {
      this.#history.answered(span, `${text}: ${answer}`, (tree) => {
        const change = apply(tree, reply);
        return change.answer === answer ? change.tree : undefined;
      });
    };
    const effect: Transition<Tree> = (tree) => apply(tree, undefined).tree;
    try {
      const reply = await mutation.call();
      record(mutation.isRefusal?.(reply) ? 'refused' : 'done', reply);
      return reply;
    } catch (error) {
      const { name } = asError(error);
      if (hasUnknownOutcome(error)) {
        this.#history.possible(span, `${text}: no answer`, effect);
        this.#unanswered.set(span, this.cluster.nameNode.host);
      } else if (name === 'NSQuotaExceededException') record('over quota');
      else if (isRefusal(error)) record('refused');
      else if (name === 'DSQuotaExceededException' && this.#hasSpaceQuota(fills)) this.#history.end(span);
      else if (name === 'SafeModeException' && this.hasSeenFaults) this.#history.end(span);
      else throw error instanceof Violation ? error : new Violation(`${text} failed with ${error}`);
      throw error;
    } finally {
      if (mutation.isIdempotent && this.hasSeenFaults)
        this.#history.possible(span, `${text}: a repeat`, effect);
    }
  }

  /**
   * For a call that looks at one path, and leaves the tree alone. `fits` says whether the tree explains the reply.
   * `isWrongPlace` says whether it explains a refusal. Other failures tell nothing.
   */
  async observe<Reply>(
    text: string,
    call: () => Promise<Reply>,
    judge: (reply: Reply) => Readonly<{ told: string; fits(tree: Tree): boolean }>,
    isWrongPlace: (tree: Tree) => boolean,
  ): Promise<Reply> {
    const span = this.#begin();
    const record = (told: string, fits: (tree: Tree) => boolean): void =>
      this.#history.answered(span, `${text}: ${told}`, (tree) => (fits(tree) ? tree : undefined));
    try {
      const reply = await call();
      const { told, fits } = judge(reply);
      record(told, fits);
      return reply;
    } catch (error) {
      if (isWrongPlaceError(error)) record(asError(error).name, isWrongPlace);
      throw error;
    }
  }

  /** `paths` are the folders that were there from the start. */
  checkOrder(paths: readonly string[]): void {
    const nameQuotas = Object.entries(this.quotas).flatMap(([folder, { names }]) =>
      names === undefined ? [] : [[folder, names] as const],
    );
    this.#history.check(new Tree(new Map(paths.map((path) => [path, 'folder'])), new Map(nameQuotas)));
  }

  #begin(): Span {
    for (const [span, receiver] of this.#unanswered) {
      if (receiver !== undefined && receiver === this.cluster.nameNode.host) continue;
      this.#history.end(span);
      this.#unanswered.delete(span);
    }
    return this.#history.begin();
  }

  #hasSpaceQuota(path: string | undefined): boolean {
    return Object.entries(this.quotas).some(([folder, { space }]) => space && path && isWithin(path, folder));
  }
}

/** A failed journal may have stored the edit, and a NameNode that is starting can't tell if a call is a repeat. */
export function hasUnknownOutcome(error: unknown): boolean {
  if (error instanceof RpcConnectionError || RetriableException.is(error)) return true;
  return asError(error).message.includes('The journal failed');
}

function isRefusal(error: unknown): boolean {
  return error instanceof HadoopError && REFUSAL.test(String(error));
}

function isWrongPlaceError(error: unknown): boolean {
  return error instanceof HadoopError && /^FileNotFoundException|a directory\b/.test(String(error));
}
