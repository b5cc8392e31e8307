import { verifyChecksums } from '../../../shared/hdfs/transfer/checksums.ts';
import { sleep } from '../../../shared/host/time.ts';
import type { DataNode } from '../context.ts';
import { blockName } from '../storage/replica.ts';
import { readPackets } from '../storage/replica-reader.ts';
import type { Volume } from '../storage/volume.ts';
import { Throttle } from '../throttle.ts';
import { withReplica } from '../transfer/with-replica.ts';

/** What opening a replica is charged, so that tiny ones are not scanned at full speed. */
const OPENING_BYTES = 4096;

/** Verifies each of the volume's replicas once a period, to find damage while a good copy is still left. */
export async function keepScanning(node: DataNode, volume: Volume): Promise<void> {
  const { host, settings, store } = node;
  if (settings.scanPeriodMs < 0 || settings.scanBytesPerSecond === 0) return;
  const throttle = new Throttle(host.clock, settings.scanBytesPerSecond);
  while (!volume.isFailed) {
    const period = sleep(host.clock, settings.scanPeriodMs);
    for (const blockId of store.blockIdsOn(volume)) await scan(node, blockId, throttle);
    await period;
  }
}

async function scan(node: DataNode, blockId: number, throttle: Throttle): Promise<void> {
  await throttle.take(OPENING_BYTES);
  const label = node.store.get(blockId)?.label;
  if (label?.state !== 'FINALIZED') return;
  try {
    await withReplica(node, label, async (_, file) => {
      for await (const packet of readPackets(file, label.committed, 0, label.committed.length)) {
        verifyChecksums(file.checksum, packet);
        await throttle.take(packet.dataLength);
      }
    });
  } catch (error) {
    node.host.log.warn({ block: blockName(label), reason: String(error) }, 'A replica failed its scan');
  }
}
