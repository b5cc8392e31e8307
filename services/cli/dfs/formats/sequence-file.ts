import { buffer } from 'node:stream/consumers';
import { codecOfClass } from '../../../../shared/formats/codecs.ts';
import { Input } from '../../../../shared/formats/input.ts';
import { type Content, joined } from '../content.ts';
import { formatDouble, formatFloat } from './java-numbers.ts';

const VERSION = 6;
const SYNC_ESCAPE = -1;
const SYNC_BYTES = 16;

type Format = (bytes: Buffer) => string | number | bigint | boolean | Promise<Buffer | bigint>;
type Unpack = (bytes: Buffer) => Promise<Buffer>;
type Records = AsyncIterable<readonly [key: Buffer, value: Buffer]>;

/** The `toString` of Hadoop's own Writables. */
const WRITABLES = new Map<string, Format>([
  ['Text', (bytes) => new Input(bytes).counted()],
  ['NullWritable', () => '(null)'],
  ['BooleanWritable', (bytes) => bytes.readInt8() !== 0],
  ['ByteWritable', (bytes) => bytes.readInt8()],
  ['ShortWritable', (bytes) => bytes.readInt16BE()],
  ['IntWritable', (bytes) => bytes.readInt32BE()],
  ['LongWritable', (bytes) => bytes.readBigInt64BE()],
  ['VIntWritable', (bytes) => new Input(bytes).varLong()],
  ['VLongWritable', (bytes) => new Input(bytes).varLong()],
  ['FloatWritable', (bytes) => formatFloat(bytes.readFloatBE())],
  ['DoubleWritable', (bytes) => formatDouble(bytes.readDoubleBE())],
  ['BytesWritable', (bytes) => bytes.toString('hex', 4).replace(/..(?!$)/g, '$& ')],
]);

/** A line for each record: the key, a tab and the value. */
export async function* sequenceFileAsText(input: Input): Content {
  const version = (await input.bytes(4)).readUInt8(3);
  if (version !== VERSION)
    throw new Error(`This SequenceFile has version ${version}, and only ${VERSION} is known`);
  const formatKey = formatOf(`${await input.counted()}`);
  const formatValue = formatOf(`${await input.counted()}`);
  const [isCompressed, isInBlocks] = await input.bytes(2);
  const codec = isCompressed ? codecOfClass(`${await input.counted()}`) : undefined;
  const unpack: Unpack = async (bytes) => (codec ? buffer(codec(joined([bytes]))) : bytes);
  for (let metadataTexts = 2 * (await input.int()); metadataTexts > 0; metadataTexts--) await input.counted();
  await input.bytes(SYNC_BYTES);

  for await (const [key, value] of isInBlocks ? blockRecords(input, unpack) : plainRecords(input, unpack)) {
    yield Buffer.from(`${await formatKey(key)}\t${await formatValue(value)}\n`);
  }
}

async function* plainRecords(input: Input, unpack: Unpack): Records {
  while (!(await input.isAtEnd())) {
    const recordBytes = await input.int();
    if (recordBytes === SYNC_ESCAPE) await input.bytes(SYNC_BYTES);
    else {
      const key = await input.bytes(await input.int());
      yield [key, await unpack(await input.bytes(recordBytes - key.length))];
    }
  }
}

async function* blockRecords(input: Input, unpack: Unpack): Records {
  /** The lengths of a block's keys or values, then those themselves. */
  const column = async (): Promise<() => Promise<Buffer>> => {
    const lengths = new Input(await unpack(await input.counted()));
    const cells = new Input(await unpack(await input.counted()));
    return async () => cells.bytes(Number(await lengths.varLong()));
  };
  while (!(await input.isAtEnd())) {
    await input.bytes(4 + SYNC_BYTES);
    const count = await input.varLong();
    const [nextKey, nextValue] = [await column(), await column()];
    for (let index = 0; index < count; index++) yield [await nextKey(), await nextValue()];
  }
}

function formatOf(className: string): Format {
  const format = WRITABLES.get(className.replace('org.apache.hadoop.io.', ''));
  if (!format) throw new Error(`Only Java can print a ${className}`);
  return format;
}
