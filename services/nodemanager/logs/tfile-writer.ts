import { BLOCK_LIST, encodeNumber, MAGIC, VERSION } from '../../../shared/yarn/logs/tfile.ts';

export type Entry = Readonly<{ key: Buffer; value: Iterable<Buffer> | AsyncIterable<Buffer> }>;

type Block = Readonly<{ offset: number; sizeBytes: number }>;
type RecordBlock = Block & Readonly<{ key: Buffer }>;

const NO_COMPRESSION = counted('none');
const UNSORTED = counted('');

/** The bytes of a TFile, as its values come. Each record has a block of its own. */
export async function* encodeTFile(entries: AsyncIterable<Entry>): AsyncIterable<Buffer> {
  const blocks: RecordBlock[] = [];
  let position = MAGIC.length;
  yield MAGIC;
  for await (const entry of entries) {
    const offset = position;
    for await (const bytes of encodeRecord(entry)) {
      position += bytes.length;
      yield bytes;
    }
    blocks.push({ key: entry.key, offset, sizeBytes: position - offset });
  }
  yield encodeIndexes(blocks, position);
}

async function* encodeRecord({ key, value }: Entry): AsyncIterable<Buffer> {
  yield counted(key);
  for await (const chunk of value) if (chunk.length > 0) yield* [encodeNumber(-chunk.length), chunk];
  yield encodeNumber(0);
}

/** All that follows the records, which end at `start`. */
function encodeIndexes(blocks: readonly RecordBlock[], start: number): Buffer {
  const count = encodeNumber(blocks.length);
  const firstKey = counted(blocks[0] ? counted(blocks[0].key) : '');
  const lastKeys = blocks.map(({ key }) => counted(Buffer.concat([counted(key), encodeNumber(1)])));
  const named = Object.entries({
    'data:TFile.meta': Buffer.concat([VERSION, count, UNSORTED]),
    'data:TFile.index': Buffer.concat([firstKey, ...lastKeys]),
    [BLOCK_LIST]: Buffer.concat([NO_COMPRESSION, count, ...blocks.map(encodeRegion)]),
  });

  const table = [encodeNumber(named.length)];
  let offset = start;
  for (const [name, { length: sizeBytes }] of named) {
    table.push(counted(name), NO_COMPRESSION, encodeRegion({ offset, sizeBytes }));
    offset += sizeBytes;
  }
  const tableStart = Buffer.alloc(8);
  tableStart.writeBigInt64BE(BigInt(offset));
  return Buffer.concat([...named.map(([, bytes]) => bytes), ...table, tableStart, VERSION, MAGIC]);
}

/** The size is given twice: as stored, and as expanded. */
function encodeRegion({ offset, sizeBytes }: Block): Buffer {
  return Buffer.concat([offset, sizeBytes, sizeBytes].map(encodeNumber));
}

function counted(content: Buffer | string): Buffer {
  const bytes = Buffer.from(content);
  return Buffer.concat([encodeNumber(bytes.length), bytes]);
}
