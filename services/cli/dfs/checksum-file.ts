// Beside a local file `a`, Hadoop may keep its checksums in `.a.crc`.
import { createReadStream, createWriteStream } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { computeChecksums } from '../../../shared/hdfs/transfer/checksums.ts';

const MAGIC = 'crc\0';
const CHECKSUM = { type: 'CHECKSUM_CRC32', bytesPerChecksum: 512 } as const;

export function checksumFileOf(path: string): string {
  return join(dirname(path), `.${basename(path)}.crc`);
}

export function isChecksumFile(name: string): boolean {
  return name.startsWith('.') && name.endsWith('.crc');
}

export function writeChecksumFile(path: string): Promise<void> {
  return pipeline(checksumsOf(path), createWriteStream(checksumFileOf(path)));
}

async function* checksumsOf(path: string): AsyncIterable<Buffer> {
  const header = Buffer.alloc(MAGIC.length + 4, MAGIC);
  header.writeUInt32BE(CHECKSUM.bytesPerChecksum, MAGIC.length);
  yield header;
  // Each read but the last gives whole chunks.
  const data = createReadStream(path, { highWaterMark: 2048 * CHECKSUM.bytesPerChecksum });
  for await (const piece of data) yield computeChecksums(CHECKSUM, [piece]);
}
