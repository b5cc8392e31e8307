// Hadoop's compression codecs. Each library is loaded when a file needs it.
import { PassThrough, pipeline } from 'node:stream';
import { createGunzip, createGzip, createInflate, createZstdDecompress } from 'node:zlib';
import { asError } from '../util/errors.ts';
import { type Content, Input } from './input.ts';

export type Codec = (compressed: Content) => Content;

/** Hadoop's writers make blocks of 256 KiB unless told otherwise. */
const MAX_BLOCK_BYTES = 256 * 1024 * 1024;

/** Each chunk is a round trip to zlib's thread, and the default of 16 KiB makes too many. */
const ZLIB_OPTIONS = { chunkSize: 64 * 1024 };

export const gzip = (plain: Content): Content => through(plain, createGzip(ZLIB_OPTIONS));
export const gunzip: Codec = (compressed) => through(compressed, createGunzip(ZLIB_OPTIONS));
const inflate: Codec = (compressed) => through(compressed, createInflate(ZLIB_OPTIONS));
export const unzstd: Codec = (compressed) => through(compressed, createZstdDecompress(ZLIB_OPTIONS));

const CODECS: readonly (readonly [className: string, extension: string, codec: Codec])[] = [
  ['DefaultCodec', '.deflate', inflate],
  ['DeflateCodec', '.deflate', inflate],
  ['GzipCodec', '.gz', gunzip],
  ['BZip2Codec', '.bz2', bunzip2],
  ['SnappyCodec', '.snappy', unsnappy],
  ['Lz4Codec', '.lz4', unlz4],
  ['ZStandardCodec', '.zst', unzstd],
];

export function codecOfFile(path: string): Codec | undefined {
  return CODECS.find(([, extension]) => path.endsWith(extension))?.[2];
}

export function codecOfClass(name: string): Codec {
  const codec = CODECS.find(([className]) => name === `org.apache.hadoop.io.compress.${className}`)?.[2];
  if (!codec) throw new Error(`Unknown codec: ${name}`);
  return codec;
}

/** A failure anywhere in the pipeline reaches whoever reads its end. */
export function through<T = Buffer>(content: Content, transform: NodeJS.ReadWriteStream): AsyncIterable<T> {
  return pipeline(content, transform, new PassThrough({ objectMode: true }), () => {});
}

export async function* bunzip2(compressed: Content): Content {
  const { default: createBunzip2 } = await import('unbzip2-stream');
  try {
    yield* through(compressed, createBunzip2());
  } catch (cause) {
    const { name, message } = asError(cause);
    if (/obsolete version/.test(message)) {
      throw new Error('Randomized bzip2 blocks cannot be unpacked here. Use -cat and bunzip2.', { cause });
    }
    // The library's own messages name no cause, and it meets an early end with a TypeError.
    if (name !== 'Bzip2Error' && name !== 'TypeError') throw cause;
    throw new Error('The file is damaged or cut short', { cause });
  }
}

async function* unsnappy(compressed: Content): Content {
  const { default: snappy } = await import('snappyjs');
  yield* unpackBlocks(compressed, (chunk, mostBytes) => snappy.uncompress(chunk, mostBytes));
}

async function* unlz4(compressed: Content): Content {
  const { default: lz4 } = await import('lz4js');
  yield* unpackBlocks(compressed, (chunk, mostBytes) => {
    const bytes = Buffer.alloc(mostBytes);
    return bytes.subarray(0, lz4.decompressBlock(chunk, bytes, 0, chunk.length, 0));
  });
}

/** Hadoop's own framing: a block's unpacked length, then chunks with their packed lengths until it is full. */
async function* unpackBlocks(
  compressed: Content,
  unpack: (chunk: Buffer, mostBytes: number) => Buffer,
): Content {
  const input = new Input(compressed);
  while (!(await input.isAtEnd())) {
    let leftBytes = await input.int();
    if (leftBytes < 0 || leftBytes > MAX_BLOCK_BYTES)
      throw new Error("The file is not in Hadoop's block format");
    while (leftBytes > 0) {
      const bytes = unpack(await input.bytes(await input.int()), leftBytes);
      leftBytes -= bytes.length;
      yield bytes;
    }
  }
}
