// What a file may hold, and what it must. A closed file never shrinks, so its writers' offsets give their order.

/** All that one writer has written, from `create` or `append` on. Lengths are of the whole file. */
export class Stretch {
  data: Buffer = Buffer.alloc(0);
  #durableLength: number;
  /** By `hflush`. Each lasts until all the machines of its pipeline have lost power. */
  readonly #flushes: { length: number; hosts: Set<string> }[] = [];

  constructor(readonly start: number) {
    this.#durableLength = start;
  }

  get end(): number {
    return this.start + this.data.length;
  }

  get promisedLength(): number {
    const standing = this.#flushes.findLast(({ hosts }) => hosts.size > 0);
    return Math.max(this.#durableLength, standing?.length ?? 0);
  }

  add(bytes: Buffer): void {
    this.data = Buffer.concat([this.data, bytes]);
  }

  /** `hosts` are those that have not lost power since the bytes were written. Earlier blocks were synced. */
  flushed(hosts: readonly string[], blockStart: number): void {
    this.#durableLength = Math.max(this.#durableLength, blockStart);
    this.#flushes.push({ length: this.end, hosts: new Set(hosts) });
  }

  synced(): void {
    this.#durableLength = this.end;
  }

  lostPower(host: string): void {
    for (const { hosts } of this.#flushes) hosts.delete(host);
  }

  /** Whether `actual` has this writer's bytes, from its start up to that offset. */
  isIn(actual: Buffer, end: number): boolean {
    if (end > this.end || end > actual.length) return false;
    return actual.subarray(this.start, end).equals(this.data.subarray(0, end - this.start));
  }
}

/** What had been promised when a read began. A power loss during the read can still take some of it back. */
export type Promises = ReadonlyMap<Stretch, number>;

export class Content {
  readonly stretches: Stretch[] = [];

  promises(): Promises {
    return new Map(this.stretches.map((stretch) => [stretch, stretch.promisedLength]));
  }

  beginAt(start: number): Stretch {
    const stretch = new Stretch(start);
    this.stretches.push(stretch);
    return stretch;
  }

  /** Why the file can't have had this length, if it can't. */
  objectToLength(length: number, promises: Promises): string | undefined {
    const least = Math.max(0, ...standing(promises).map(([, promised]) => promised));
    const most = Math.max(0, ...this.stretches.map(({ end }) => end));
    if (length < least) return `has ${length} bytes, but ${least} were acknowledged`;
    return length > most ? `has ${length} bytes, but only ${most} were written` : undefined;
  }

  /** Why the file can't have held these bytes, if it can't. */
  objectTo(actual: Buffer, promises: Promises): string | undefined {
    const wrongLength = this.objectToLength(actual.length, promises);
    if (wrongLength) return wrongLength;
    for (const [stretch, length] of standing(promises)) {
      if (!stretch.isIn(actual, length))
        return `lacks the acknowledged bytes from ${stretch.start} to ${length}`;
    }
    return this.#isMadeOfStretches(actual, 0, promises) ? undefined : 'has bytes that nobody wrote there';
  }

  /** Each writer's bytes last until the next one's start. The read need not have seen one that began after it. */
  #isMadeOfStretches(actual: Buffer, offset: number, known: Promises): boolean {
    if (offset === actual.length) return true;
    const later = this.stretches.filter(({ start }) => start > offset);
    const limit = Math.min(
      actual.length,
      ...later.filter((next) => known.has(next)).map(({ start }) => start),
    );
    const ends = new Set([limit, ...later.map(({ start }) => start).filter((start) => start < limit)]);
    const writers = this.stretches.filter(({ start }) => start === offset);
    return [...ends].some(
      (end) =>
        writers.some((writer) => writer.isIn(actual, end)) && this.#isMadeOfStretches(actual, end, known),
    );
  }
}

function standing(promises: Promises): [Stretch, number][] {
  return [...promises].map(([stretch, length]) => [stretch, Math.min(length, stretch.promisedLength)]);
}
