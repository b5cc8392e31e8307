import { ConfigurationError } from '../../../shared/config/configuration.ts';
import type { Disk } from '../../../shared/host/host.ts';
import type { VolumeSettings } from '../settings.ts';
import { Volume } from './volume.ts';

/** The folders `volume1`, `volume2`, ... of a DataNode. */
export async function volumesIn(
  disk: Disk,
  dataDir: string,
  nodeUuid: string,
  settings: readonly VolumeSettings[],
): Promise<Volume[]> {
  const directoryAt = (index: number): string => `${dataDir}/volume${index + 1}`;
  for (let index = settings.length; await disk.stat(directoryAt(index)); index++) {
    if ((await disk.list(directoryAt(index))).length === 0) continue;
    throw new ConfigurationError(
      `${directoryAt(index)} holds replicas, which would be lost with only ${settings.length} storage type(s) set`,
    );
  }
  return settings.map(
    (own, index) => new Volume(disk, directoryAt(index), `DS-${nodeUuid}-${index + 1}`, own),
  );
}
