import type { Interface } from 'node:readline';
import { asError } from '../../../shared/util/errors.ts';
import type { Environment } from './environment.ts';
import { UsageError } from './errors.ts';
import { FileSystems } from './file-systems.ts';
import { expand, type Item } from './item.ts';
import { lookAhead } from './look-ahead.ts';
import { Output } from './output.ts';

/** What every command works with. A failure on one path is reported, and the command goes on to the next. */
export class Shell {
  readonly output: Output;
  readonly fileSystems: FileSystems;
  hasFailed = false;
  #input: { lines: Interface; answers: AsyncIterator<string> } | undefined;

  constructor(
    private readonly commandName: string,
    readonly environment: Environment,
  ) {
    this.output = new Output(environment.stdout, environment.stderr);
    this.fileSystems = new FileSystems(environment);
  }

  report(error: unknown): void {
    if (error instanceof UsageError) throw error;
    this.hasFailed = true;
    // A NameNode's message goes on with its stack trace.
    this.warn(asError(error).message.replace(/\n.*/s, ''));
  }

  warn(message: string): void {
    this.output.warn(`${this.commandName}: ${message}\n`);
  }

  async attempt(work: () => void | Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.report(error);
    }
  }

  /** One after the other. */
  async forEach<T>(items: Iterable<T>, work: (item: T) => void | Promise<void>): Promise<void> {
    for (const item of items) await this.attempt(() => work(item));
  }

  /** The operands with their globs expanded. A path that does not exist stays, as an item without a status. */
  async expand(operands: readonly string[], { allowNoMatch = false } = {}): Promise<Item[]> {
    const matches: Item[][] = [];
    const match = async (operand: string): Promise<Item[]> =>
      expand(await this.fileSystems.of(operand), operand, allowNoMatch);
    await this.forEach(lookAhead(operands, match), async ([, items]) => {
      matches.push(await items);
    });
    return matches.flat();
  }

  /** The end of the input counts as no. */
  async confirm(question: string): Promise<boolean> {
    if (!this.#input) {
      const { createInterface } = await import('node:readline');
      const lines = createInterface({ input: this.environment.stdin() });
      this.#input = { lines, answers: lines[Symbol.asyncIterator]() };
    }
    for (;;) {
      this.output.warn(`${question} (Y or N) `);
      const { done, value: answer } = await this.#input.answers.next();
      if (done || /^no?$/i.test(answer)) return false;
      if (/^y(es)?$/i.test(answer)) return true;
      this.output.warn(`Invalid input: ${answer}\n`);
    }
  }

  close(): void {
    this.output.flush();
    this.#input?.lines.close();
    this.fileSystems.close();
  }
}
