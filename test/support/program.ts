import {
  type ChildProcessWithoutNullStreams,
  type SpawnOptionsWithoutStdio,
  spawn,
} from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import type { Writable } from 'node:stream';
import { hasCode, invariant } from '../../shared/util/errors.ts';

const QUOTED_OUTPUT_CHARS = 6000;

export type Outcome = Readonly<{
  /** Null when a signal ended the program. */
  exitCode: number | null;
  stdout: string;
  stdoutBytes: Buffer;
  stderr: string;
}>;

export type ProgramOptions = SpawnOptionsWithoutStdio & {
  /** What error messages call the program. */
  name?: string;
};

/** A child process whose output is collected. */
export class Program {
  /** Rejects only if the program could not be started. */
  readonly outcome: Promise<Outcome>;
  readonly #name: string;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #output = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
  readonly #progress = new EventEmitter();
  #ended = false;

  constructor(command: string, args: readonly string[], { name, env, ...options }: ProgramOptions = {}) {
    this.#name = name ?? command;
    this.#child = spawn(command, args, { ...options, env: { ...process.env, ...env } });
    // A program that exits early breaks the pipe; its outcome says why.
    this.#child.stdin.on('error', () => {});
    for (const stream of ['stdout', 'stderr'] as const) {
      this.#child[stream].on('data', (chunk) => {
        this.#output[stream].push(chunk);
        this.#progress.emit('change');
      });
    }
    this.outcome = this.#awaitExit(command);
  }

  get pid(): number {
    invariant(this.#child.pid !== undefined, `${this.#name} has started`);
    return this.#child.pid;
  }

  get stdin(): Writable {
    return this.#child.stdin;
  }

  /** The first match in all that the program has printed or will print. Rejects if it ends without one. */
  async waitFor(stream: 'stdout' | 'stderr', pattern: RegExp): Promise<RegExpExecArray> {
    for (;;) {
      const match = pattern.exec(Buffer.concat(this.#output[stream]).toString());
      if (match) return match;
      if (this.#ended) throw this.#failure(`ended without printing ${pattern}`, await this.outcome);
      await once(this.#progress, 'change');
    }
  }

  /** Ends stdin after `input`. Gives the outcome, or an error that quotes the output unless the exit code is 0. */
  async success(input?: string | Buffer): Promise<Outcome> {
    this.stdin.end(input);
    const outcome = await this.outcome;
    if (outcome.exitCode !== 0) throw this.#failure(`exited with ${outcome.exitCode}`, outcome);
    return outcome;
  }

  stop(): Promise<Outcome> {
    this.#child.kill();
    return this.outcome;
  }

  async #awaitExit(command: string): Promise<Outcome> {
    try {
      const [exitCode] = await once(this.#child, 'close');
      const stdoutBytes = Buffer.concat(this.#output.stdout);
      const stderr = Buffer.concat(this.#output.stderr).toString();
      return { exitCode, stdout: stdoutBytes.toString(), stdoutBytes, stderr };
    } catch (error) {
      if (!hasCode(error, 'ENOENT')) throw error;
      throw new Error(`"${command}" is needed but is not on the PATH. Install it and run again.`);
    } finally {
      this.#ended = true;
      this.#progress.emit('change');
    }
  }

  #failure(what: string, { stdout, stderr }: Outcome): Error {
    return new Error(`${this.#name} ${what}:\n${(stdout + stderr).slice(-QUOTED_OUTPUT_CHARS)}`);
  }
}

/** Runs a command that must succeed. */
export function runTool(
  command: string,
  args: readonly string[],
  options?: ProgramOptions,
): Promise<Outcome> {
  return new Program(command, args, options).success();
}
