// What a map task leaves on its node: one file with a segment for each reducer, and an index of the segments.
import { CRC32, viewOf } from '../../../shared/hdfs/transfer/crc.ts';
import type { Disk } from '../../../shared/host/host.ts';
import { encodeSized, encodeVint } from '../../../shared/yarn/writable.ts';

/** Three longs: the segment's offset, its length before compression, and its length in the file. */
const RECORD_BYTES = 24;
const CHECKSUM_BYTES = 8;
const CHUNK_BYTES = 256 * 1024;

/** One reducer's part of one map's output. `header` goes before it on the wire. */
export type Segment = Readonly<{ header: Buffer; path: string; offset: number; sizeBytes: number }>;

export async function findSegment(disk: Disk, folder: string, map: string, reduce: number): Promise<Segment> {
  const path = `${folder}/output/${map}/file.out`;
  const [index, file] = await Promise.all([disk.readFile(`${path}.index`), disk.stat(path)]);
  if (!isIntact(index)) throw new Error(`The index of ${map} is damaged`);
  if ((reduce + 1) * RECORD_BYTES > index.length)
    throw new Error(`${map} has no output for reducer ${reduce}`);

  const field = (number: number): number => Number(index.readBigUInt64BE(reduce * RECORD_BYTES + number * 8));
  const [offset, rawBytes, sizeBytes] = [field(0), field(1), field(2)];
  if (!file || offset + sizeBytes > file.sizeBytes) throw new Error(`The output of ${map} is incomplete`);
  const header = Buffer.concat([encodeSized(map), ...[sizeBytes, rawBytes, reduce].map(encodeVint)]);
  return { header, path, offset, sizeBytes };
}

/** Holds one file open, and one chunk in memory. */
export async function* readSegments(disk: Disk, segments: readonly Segment[]): AsyncGenerator<Buffer> {
  for (const { header, path, offset, sizeBytes } of segments) {
    yield header;
    const file = await disk.open(path, 'read');
    try {
      for (let sent = 0; sent < sizeBytes; sent += CHUNK_BYTES) {
        const wanted = Math.min(CHUNK_BYTES, sizeBytes - sent);
        const chunk = await file.read(offset + sent, wanted);
        if (chunk.length < wanted) throw new Error(`${path} shrank while it was being sent`);
        yield chunk;
      }
    } finally {
      await file.close();
    }
  }
}

function isIntact(index: Buffer): boolean {
  if (index.length % RECORD_BYTES !== CHECKSUM_BYTES) return false;
  const end = index.length - CHECKSUM_BYTES;
  return index.readBigUInt64BE(end) === BigInt(CRC32.extend(0, viewOf(index), 0, end) >>> 0);
}
