import type { Random } from '../../../shared/host/host.ts';
import { Violation } from './testbed.ts';

/** A file holds some first part of `bytes`, and at least the `promisedBytes` that the cluster has acknowledged. */
export type Content = Readonly<{ bytes: Buffer; promisedBytes: number }>;

/** What one file may hold. While a write is under way, and after one has failed, there is more than one answer. */
export class ModelFile {
  readonly #history: Content[] = [];
  #oldestPossible = 0;

  get latest(): Content | undefined {
    return this.#history.at(-1);
  }

  mayHold(content: Content): void {
    this.#history.push(content);
  }

  holds(content: Content): void {
    this.#oldestPossible = this.#history.push(content) - 1;
  }

  /** Reads the file, and accepts whatever it may have held at some time during the read. */
  async check(path: string, read: () => Promise<Buffer>): Promise<Buffer> {
    const since = this.#oldestPossible;
    const actual = await read();
    const faults = this.#history.slice(since).map((content) => mismatch(actual, content));
    if (faults.includes(undefined)) return actual;
    throw new Violation(`${path} ${faults.at(-1)}`);
  }
}

function mismatch(actual: Buffer, { bytes, promisedBytes }: Content): string | undefined {
  if (actual.length < promisedBytes)
    return `has ${actual.length} bytes, but ${promisedBytes} were acknowledged`;
  if (actual.length > bytes.length) return `has ${actual.length} bytes, but ${bytes.length} were written`;
  if (actual.equals(bytes.subarray(0, actual.length))) return undefined;
  return `has a wrong byte at offset ${actual.findIndex((byte, offset) => byte !== bytes[offset])}`;
}

/** The files that the scenario has written, kept apart from the cluster so as to judge its answers. */
export class Model {
  readonly #files = new Map<string, ModelFile>();

  constructor(private readonly random: Random) {}

  freshBytes(sizeBytes: number): Buffer {
    return this.random.bytes(sizeBytes);
  }

  at(path: string): ModelFile | undefined {
    return this.#files.get(path);
  }

  add(path: string, file: ModelFile): void {
    this.#files.set(path, file);
  }

  /** The file at that path, or all files below it. */
  under(path: string): [path: string, file: ModelFile][] {
    const folder = path.replace(/\/?$/, '/');
    return [...this.#files].filter(([other]) => other === path || other.startsWith(folder));
  }

  /** Like `under`, for a check that would be empty without them. */
  written(path: string): [path: string, file: ModelFile][] {
    const files = this.under(path);
    if (files.length === 0) throw new Error(`The scenario has no file at or below ${path}`);
    return files;
  }

  rename(from: string, to: string): void {
    const moved = this.under(from);
    this.delete(from);
    for (const [path, file] of moved) this.#files.set(to + path.slice(from.length), file);
  }

  delete(path: string): void {
    for (const [gone] of this.under(path)) this.#files.delete(gone);
  }
}
