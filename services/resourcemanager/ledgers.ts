// The little that is stored of containers. After a restart their nodes describe those that still run, so the
// journal only has to tell which to wait for, and how the others ended.
import type { Table } from '../../shared/journal/journal.ts';

export type ContainerEnd = Readonly<{ exitStatus: number; diagnostics: string }>;

/** A tuple, because field names would be most of what the journal writes. */
export type LedgerEntry = readonly [
  key: string,
  nodeName: string,
  memoryMb: number,
  vcores: number,
  createdWallMs: number,
];

/** An application's containers by key, from the handing out of a token until the ApplicationMaster has heard of the end. */
export type Ledger = Readonly<{ out: Map<string, LedgerEntry>; ended: Map<string, ContainerEnd> }>;

type Row = Readonly<{ applicationKey: string; out: LedgerEntry[]; ended: [string, ContainerEnd][] }>;

/** One row for each application that has containers. A row for each container would cost more than allocating it. */
export class Ledgers implements Table<string, Row> {
  readonly changed = new Set<string>();
  readonly #byApplication = new Map<string, Ledger>();

  get rows(): ReadonlyMap<string, Ledger> {
    return this.#byApplication;
  }

  change(applicationKey: string, change: (ledger: Ledger) => void): void {
    const ledger = this.#byApplication.get(applicationKey) ?? { out: new Map(), ended: new Map() };
    change(ledger);
    if (ledger.out.size + ledger.ended.size > 0) this.#byApplication.set(applicationKey, ledger);
    else this.#byApplication.delete(applicationKey);
    this.changed.add(applicationKey);
  }

  save(applicationKey: string): Row | undefined {
    const ledger = this.#byApplication.get(applicationKey);
    return ledger && { applicationKey, out: [...ledger.out.values()], ended: [...ledger.ended] };
  }

  restore({ applicationKey, out, ended }: Row): void {
    this.#byApplication.set(applicationKey, {
      out: new Map(out.map((entry) => [entry[0], entry])),
      ended: new Map(ended),
    });
  }
}
