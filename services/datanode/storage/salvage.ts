import {
  checkedPrefixLength,
  checksumsLength,
  chunkStart,
  findBadChunk,
  lastCrc,
} from '../../../shared/hdfs/transfer/checksums.ts';
import type { Checksum } from '../../../shared/protocol/hdfs/transfer.ts';
import type { Extent } from './label.ts';
import type { ReplicaFile, Span } from './replica-file.ts';

/** How much of an unfinished replica outlived a crash: what was committed, and all after it that checks out. */
export async function salvage(file: ReplicaFile, committed: Extent): Promise<Extent> {
  let intact = committed;
  let position = chunkStart(file.checksum, committed.length);
  for (;;) {
    const spans = await file.read(position, Number.POSITIVE_INFINITY);
    for (const span of spans) {
      const checked = checkedExtent(file.checksum, span);
      if (checked.length > Math.max(intact.length, span.offset)) intact = checked;
      position = span.offset + span.data.length;
      const moreMayFollow = checked.length === position && position === chunkStart(file.checksum, position);
      if (!moreMayFollow) return intact;
    }
    if (spans.length === 0) return intact;
  }
}

/** Up to where the span's data fits its checksums. */
function checkedExtent(checksum: Checksum, { offset, data, checksums }: Span): Extent {
  const crcUpTo = (length: number): number =>
    lastCrc(checksums.subarray(0, checksumsLength(checksum, length)));
  const start = findBadChunk(checksum, [data], checksums);
  let length = data.length;
  if (start !== undefined) {
    // The chunk may have grown while its CRC did not.
    const chunk = data.subarray(start, start + checksum.bytesPerChecksum);
    length = start + checkedPrefixLength(checksum, chunk, crcUpTo(start + 1));
  }
  return { length: offset + length, lastCrc: crcUpTo(length) };
}
