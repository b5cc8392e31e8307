import type { Host } from '../../../shared/host/host.ts';
import { discard } from '../folders.ts';
import type { LocalCopy } from './download.ts';

/** A copy that stays on disk until it is released. */
export type Lease = LocalCopy & Readonly<{ wasCached: boolean; release(): void }>;

type Entry = { readonly folder: string; readonly copy: Promise<LocalCopy>; holders: number };

/** Local copies, each made once however many containers want it at the same time. */
export class ResourceCache {
  readonly #entries = new Map<string, Entry>();
  /** Those that nobody holds, the longest unused first. */
  readonly #idle = new Map<string, Readonly<{ folder: string; sizeBytes: number }>>();
  #sizeBytes = 0;
  #nextFolder = 1;

  /** Past `targetBytes`, copies that are not in use are removed. */
  constructor(
    private readonly host: Host,
    private readonly root: string,
    private readonly targetBytes = Number.POSITIVE_INFINITY,
  ) {}

  async acquire(key: string, fetch: (folder: string) => Promise<LocalCopy>): Promise<Lease> {
    const known = this.#entries.get(key);
    const entry = known ?? this.#add(key, fetch);
    entry.holders++;
    this.#idle.delete(key);
    const copy = await entry.copy;
    const release = (): void => {
      if (--entry.holders > 0) return;
      this.#idle.set(key, { folder: entry.folder, sizeBytes: copy.diskBytes });
      this.#trim();
    };
    return { ...copy, wasCached: known !== undefined, release };
  }

  #add(key: string, fetch: (folder: string) => Promise<LocalCopy>): Entry {
    const folder = `${this.root}/${this.#nextFolder++}`;
    const copy = fetch(folder).then(
      (made) => {
        this.#sizeBytes += made.diskBytes;
        this.#trim();
        return made;
      },
      async (error) => {
        // Forgotten, so that the next container tries again.
        this.#entries.delete(key);
        await discard(this.host, folder);
        throw error;
      },
    );
    const entry = { folder, copy, holders: 0 };
    this.#entries.set(key, entry);
    return entry;
  }

  #trim(): void {
    for (const [key, { folder, sizeBytes }] of this.#idle) {
      if (this.#sizeBytes <= this.targetBytes) return;
      this.#idle.delete(key);
      this.#entries.delete(key);
      this.#sizeBytes -= sizeBytes;
      void discard(this.host, folder);
    }
  }
}
