import type { serverMethods } from '../../../shared/protocol/hdfs/client/server.ts';
import { blockStatistics } from '../blocks/statistics.ts';
import type { Operations } from './operation.ts';

export const serverOperations: Operations<typeof serverMethods> = {
  getServerDefaults: ({ settings }) => ({
    serverDefaults: {
      blockSize: settings.blockSizeBytes,
      bytesPerChecksum: settings.bytesPerChecksum,
      writePacketSize: settings.writePacketBytes,
      replication: settings.replication,
      fileBufferSize: settings.fileBufferBytes,
      trashIntervalMinutes: Math.ceil(settings.trashIntervalMs / 60_000),
      checksumType: `CHECKSUM_${settings.checksumType}`,
    },
  }),

  getFsStats(context) {
    const { lowRedundancy, ...blockCounts } = blockStatistics(context);
    const nodes = context.topology.ready.map(({ info }) => info);
    const total = (field: 'capacity' | 'dfsUsed' | 'remaining'): number =>
      nodes.reduce((sum, node) => sum + node[field], 0);
    return {
      capacity: total('capacity'),
      used: total('dfsUsed'),
      remaining: total('remaining'),
      underReplicated: lowRedundancy,
      ...blockCounts,
    };
  },

  getHAServiceState: () => ({ state: 'ACTIVE' }),
  // Like any answer, this one waits for the edits before it, which is all that it is asked to do.
  msync: () => ({}),

  // What Hadoop answers with no encryption zones, no erasure-coded paths and simple authentication.
  getEnclosingRoot: () => ({ enclosingRootPath: '/' }),
  getEZForPath: () => ({}),
  listEncryptionZones: () => ({ hasMore: false }),
  getErasureCodingPolicy: () => ({}),
  getDelegationToken: () => ({}),
};
