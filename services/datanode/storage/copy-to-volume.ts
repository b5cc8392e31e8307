import { verifyChecksums } from '../../../shared/hdfs/transfer/checksums.ts';
import { EMPTY_EXTENT, type Extent, type Label } from './label.ts';
import { Replica } from './replica.ts';
import type { ReplicaFile } from './replica-file.ts';
import { readPackets } from './replica-reader.ts';
import { ReplicaWriter } from './replica-writer.ts';
import type { Volume } from './volume.ts';

/** Leaves a verified and synced copy of the file's extent on the volume, under the label. */
export async function copyToVolume(
  file: ReplicaFile,
  extent: Extent,
  volume: Volume,
  label: Label,
): Promise<void> {
  const writer = new ReplicaWriter(
    new Replica(volume, label, EMPTY_EXTENT),
    await volume.open(label, 'create'),
    [],
  );
  try {
    for await (const packet of readPackets(file, extent, 0, extent.length)) {
      verifyChecksums(file.checksum, packet);
      writer.append(packet, file.checksum);
      await writer.flushed;
    }
    await writer.file.sync();
  } finally {
    await writer.close();
  }
}
