import type { DataNode } from '../context.ts';
import type { Volume } from '../storage/volume.ts';
import { keepPersisting } from './lazy-writer.ts';
import { keepScanning } from './scanner.ts';

/** Starts what a DataNode does for its volumes unasked. */
export function startChores(node: DataNode): void {
  for (const volume of node.store.volumes) {
    void writeOffOnFailure(node, volume);
    void (volume.type === 'RAM_DISK' ? keepPersisting(node, volume) : keepScanning(node, volume));
  }
}

async function writeOffOnFailure({ host, store, reporter }: DataNode, volume: Volume): Promise<void> {
  const reason = String(await volume.failed);
  host.log.error({ volume: volume.directory, reason }, 'A volume failed, and is out of use until a restart');
  for (const blockId of store.blockIdsOn(volume)) {
    await store.writeOff(blockId);
    void reporter.changed(blockId);
  }
}
