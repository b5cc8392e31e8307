import type { Clock } from '../../../shared/host/host.ts';
import type { File, Writer } from './inode.ts';

/** One client's hold on the files that it has open. */
export type Lease = { readonly files: Set<File>; renewedAtMs: number };

/** An index of `File.writer`. Renewals aren't stored, so a restart renews every lease. */
export class Leases {
  readonly #byClient = new Map<string, Lease>();

  constructor(private readonly clock: Clock) {}

  get byClient(): ReadonlyMap<string, Readonly<Lease>> {
    return this.#byClient;
  }

  grant(file: File, writer: Writer): void {
    file.writer = writer;
    const files = this.#byClient.get(writer.clientName)?.files ?? new Set();
    this.#byClient.set(writer.clientName, { files: files.add(file), renewedAtMs: this.clock.wallMs() });
  }

  release(file: File): void {
    if (!file.writer) return;
    const { clientName } = file.writer;
    file.writer = undefined;
    const files = this.#byClient.get(clientName)?.files;
    files?.delete(file);
    if (files?.size === 0) this.#byClient.delete(clientName);
  }

  /** Some clients renew with no file open. */
  renew(clientName: string): void {
    const lease = this.#byClient.get(clientName);
    if (lease) lease.renewedAtMs = this.clock.wallMs();
  }
}
