import { UsageError } from './errors.ts';
import { children, type ExistingItem, existing, type Item } from './item.ts';
import { OrderedTasks } from './ordered-tasks.ts';
import { type Printer, Transcript } from './output.ts';
import type { Shell } from './shell.ts';

export const CALLS_AT_ONCE = 64;

type Visit<I extends Item, Result> = (item: I, out: Printer) => Result | Promise<Result>;
type WalkOptions = Readonly<{ recursive?: boolean }>;

/**
 * Visits many items at once, yet prints, fails and gives its results as if it had taken them one after the
 * other. A directory is visited before its entries are listed, and they are left out if that visit fails.
 */
export async function visitAll<Result>(
  shell: Shell,
  operands: readonly Item[],
  visit: Visit<Item, Result>,
  { recursive = false }: WalkOptions = {},
): Promise<Result[]> {
  const results: Result[] = [];
  let mistake: UsageError | undefined;
  const tasks = new OrderedTasks(CALLS_AT_ONCE, (error) => {
    if (error instanceof UsageError) mistake ??= error;
    else if (!mistake) shell.report(error);
  });

  async function start(item: Item): Promise<void> {
    const transcript = new Transcript();
    let outcome: { result: Result } | undefined;
    const task = async (): Promise<void> => {
      outcome = { result: await visit(item, transcript) };
    };
    await tasks.start([item.path], task, () => {
      if (!mistake) transcript.replay(shell.output);
      if (outcome) results.push(outcome.result);
    });
    if (!recursive || !item.status?.isDirectory) return;
    await tasks.idle(item.path);
    if (outcome) await tasks.attempt(async () => startEach(await children(item)));
  }

  async function startEach(items: readonly Item[]): Promise<void> {
    for (const item of items) if (!mistake) await start(item);
  }

  await startEach(operands);
  await tasks.settled();
  if (mistake) throw mistake;
  return results;
}

/** Expands the operands, and visits those that exist. */
export async function walk<Result>(
  shell: Shell,
  operands: readonly string[],
  visit: Visit<ExistingItem, Result>,
  options?: WalkOptions,
): Promise<Result[]> {
  return visitAll(shell, await shell.expand(operands), (item, out) => visit(existing(item), out), options);
}
