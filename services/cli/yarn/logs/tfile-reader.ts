import { pipeline } from 'node:stream';
import { createInflate } from 'node:zlib';
import { Input } from '../../../../shared/formats/input.ts';
import type { FileReader } from '../../../../shared/hdfs/index.ts';
import { BLOCK_LIST, MAGIC, readNumber, TRAILER_BYTES } from '../../../../shared/yarn/logs/tfile.ts';
import type { Content } from '../../dfs/content.ts';

type Block = Readonly<{ compression: string; offset: number; storedBytes: number }>;

/** Hadoop's limit for a key. */
const LONGEST_NAME_BYTES = 64 * 1024;

/** A TFile's records. Asking for the next one skips what is left of a value. */
export async function* readTFile(file: FileReader): AsyncIterable<Readonly<{ key: Buffer; value: Input }>> {
  for (const block of await recordBlocks(file)) {
    const input = new Input(contentOf(file, block));
    try {
      while (!(await input.isAtEnd())) {
        const key = await readCounted(input);
        const value = new Input(readChunks(input));
        yield { key, value };
        for await (const _ of value.rest());
      }
    } finally {
      await input.close();
    }
  }
}

async function recordBlocks(file: FileReader): Promise<Block[]> {
  const trailer = await file.read(Math.max(0, file.length - TRAILER_BYTES), TRAILER_BYTES);
  if (!trailer.subarray(-MAGIC.length).equals(MAGIC)) throw new Error('It is not a TFile, or was cut short');
  const table = new Input(await file.read(Number(trailer.readBigInt64BE()), LONGEST_NAME_BYTES));
  for (let left = await readNumber(table); left > 0; left--) {
    const name = `${await readCounted(table)}`;
    const block = await readRegion(table, `${await readCounted(table)}`);
    if (name === BLOCK_LIST) return readBlockList(new Input(contentOf(file, block)));
  }
  throw new Error('It has no list of blocks');
}

async function readBlockList(input: Input): Promise<Block[]> {
  const compression = `${await readCounted(input)}`;
  const blocks: Block[] = [];
  for (let left = await readNumber(input); left > 0; left--)
    blocks.push(await readRegion(input, compression));
  await input.close();
  return blocks;
}

async function readRegion(input: Input, compression: string): Promise<Block> {
  const block = { compression, offset: await readNumber(input), storedBytes: await readNumber(input) };
  await readNumber(input); // The size when expanded.
  return block;
}

function contentOf(file: FileReader, { compression, offset, storedBytes }: Block): Content {
  const stored = file.chunks(offset, offset + storedBytes);
  if (compression === 'none') return stored;
  // Despite its name, this is zlib's format. A failure reaches whoever reads the result.
  if (compression === 'gz') return pipeline(stored, createInflate(), () => {});
  throw new Error(`Its compression, ${compression}, is not supported`);
}

async function readCounted(input: Input): Promise<Buffer> {
  const count = await readNumber(input);
  if (count > LONGEST_NAME_BYTES) throw new Error(`It is damaged: a name has ${count} bytes`);
  return input.bytes(count);
}

async function* readChunks(input: Input): Content {
  for (;;) {
    const count = await readNumber(input);
    yield* input.pieces(Math.abs(count));
    if (count >= 0) return;
  }
}
