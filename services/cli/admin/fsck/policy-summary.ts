import {
  policyWithId,
  STORAGE_POLICIES,
  type StoragePolicy,
} from '../../../../shared/hdfs/storage-policy.ts';
import type { StorageType } from '../../../../shared/protocol/hdfs/types.ts';

const TYPE_ORDER: readonly StorageType[] = ['RAM_DISK', 'SSD', 'DISK', 'ARCHIVE', 'PROVIDED', 'NVDIMM'];

type Row = {
  readonly layout: string;
  readonly wanted: StoragePolicy;
  readonly isMet: boolean;
  blocks: number;
};

/** For `-storagepolicies`: how many blocks lie on which storage types, and whether their policy says so. */
export class PolicySummary {
  readonly #rows = new Map<string, Row>();
  #blocks = 0;

  add(policyId: number, types: readonly StorageType[]): void {
    const wanted = policyWithId(policyId);
    const actual = STORAGE_POLICIES.find((policy) => describes(policy, inOrder(types)));
    const counts = [...new Set(inOrder(types))].map(
      (type) => `${type}:${types.filter((other) => other === type).length}`,
    );
    const layout = `${counts.join(',')}${actual ? `(${actual.name})` : ''}`;
    const key = `${wanted.name} ${layout}`;
    const row = this.#rows.get(key) ?? { layout, wanted, isMet: actual === wanted, blocks: 0 };
    this.#rows.set(key, row);
    row.blocks++;
    this.#blocks++;
  }

  toString(): string {
    const rows = [...this.#rows.values()].sort((a, b) => b.blocks - a.blocks);
    const figures = ({ blocks }: Row): string =>
      `${`${blocks}`.padStart(10)}  ${((100 * blocks) / this.#blocks).toFixed(4).padStart(19)}%`;
    const unmet = rows
      .filter(({ isMet }) => !isMet)
      .map((row) => `${row.layout.padEnd(35)} ${row.wanted.name.padEnd(20)} ${figures(row)}`);
    const unmetHeading = [
      '\nBlocks NOT satisfying the specified storage policy:',
      'Storage Policy                  Specified Storage Policy      # of blocks       % of blocks',
    ];
    return [
      '\nBlocks satisfying the specified storage policy:',
      'Storage Policy                  # of blocks       % of blocks',
      ...rows.filter(({ isMet }) => isMet).map((row) => `${row.layout.padEnd(25)} ${figures(row)}`),
      ...(unmet.length > 0
        ? [...unmetHeading, ...unmet]
        : ['\nAll blocks satisfy specified storage policy.']),
    ].join('\n');
  }
}

function describes({ storageTypes }: StoragePolicy, types: readonly StorageType[]): boolean {
  const pattern = inOrder(storageTypes);
  return (
    pattern.length <= types.length &&
    types.every((type, index) => type === (pattern[index] ?? pattern.at(-1)))
  );
}

function inOrder(types: readonly StorageType[]): StorageType[] {
  return types.toSorted((a, b) => TYPE_ORDER.indexOf(a) - TYPE_ORDER.indexOf(b));
}
