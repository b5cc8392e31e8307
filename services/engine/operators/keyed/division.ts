import type { SpillFile } from '../../memory/spill-file.ts';
import { asPair, fingerprint } from '../../records/keys.ts';
import type { Placed } from './placed.ts';
import { Run } from './run.ts';

const BITS_PER_LEVEL = 5;
const SHARE_COUNT = 2 ** BITS_PER_LEVEL;

/** The part of one input whose keys' fingerprints start with the same bits. */
export class Share extends Run {
  /** False while dividing it again would separate nothing. */
  isDivisible = false;
  #firstHash: number | undefined;

  addHashed(pair: unknown, place: number, hash: number): void {
    this.#firstHash ??= hash;
    this.isDivisible ||= hash !== this.#firstHash;
    this.add(pair, place);
  }
}

/** Deals the pairs of an operator's inputs out to shares. Each level goes by the next bits of the fingerprints. */
export class Division {
  readonly #sharesByInput: Share[][];

  constructor(
    readonly file: SpillFile,
    inputCount: number,
    private readonly level: number,
  ) {
    const newShares = (): Share[] => Array.from({ length: SHARE_COUNT }, () => new Share(file));
    this.#sharesByInput = Array.from({ length: inputCount }, newShares);
  }

  async add(side: number, { records, places }: Placed): Promise<void> {
    const shares = this.#sharesByInput[side] as Share[];
    const usedBits = this.level * BITS_PER_LEVEL;
    records.forEach((pair, index) => {
      const hash = fingerprint(asPair(pair)[0]);
      const share = shares[(hash << usedBits) >>> (32 - BITS_PER_LEVEL)] as Share;
      share.addHashed(pair, places[index] as number, hash);
    });
    for (const share of shares) await share.flush();
  }

  /** The parts that can be worked on apart: for each, its share of every input. */
  async finish(): Promise<Share[][]> {
    for (const share of this.#sharesByInput.flat()) await share.finish();
    return Array.from({ length: SHARE_COUNT }, (_, part) =>
      this.#sharesByInput.map((shares) => shares[part] as Share),
    );
  }
}
