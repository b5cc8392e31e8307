// Starts a NameNode on a filled folder, reports the replicas as DataNodes would, and measures it.

import assert from 'node:assert/strict';
import type { Address } from '../../../shared/host/host.ts';
import { createRealHost } from '../../../shared/host/real/index.ts';
import { ClientProtocol } from '../../../shared/protocol/hdfs/client-protocol.ts';
import { DatanodeProtocol } from '../../../shared/protocol/hdfs/datanode-protocol.ts';
import { RpcClient } from '../../../shared/rpc/client.ts';
import { daemonToken } from '../../../shared/rpc/tokens.ts';
import type { Program } from '../../interop/harness/index.ts';
import { bundlePrograms, launch } from '../programs.ts';
import { withTemporaryFolder } from '../temporary-folder.ts';
import { blockOf, FOLDER_NAME, fileName, REPLICATION, SECRET, SUPERUSER } from './namespace.ts';

export const PAGE_ENTRIES = 1000;
const REPLICAS_PER_REPORT = 5000;

export type Restarted = Readonly<{
  /** From the launch of the process until it takes calls. */
  readableMs: number;
  /** Until it has left safe mode too. */
  writableMs: number;
  /** Lists a page from the middle of the folder. */
  listPage(): Promise<void>;
  /** `heapBytes` is the live objects and buffers after a full collection. `residentBytes` is from before it. */
  memory(): Promise<Readonly<{ heapBytes: number; residentBytes: number }>>;
}>;

/** Lends `work` a NameNode that has just been restarted with that many files. */
export async function withRestarted<T>(files: number, work: (nameNode: Restarted) => Promise<T>): Promise<T> {
  return withTemporaryFolder(async (dir) => {
    await bundlePrograms(dir, ['million-files/fill.ts', 'million-files/namenode.ts']);
    await launch(dir, 'fill', [`${files}`]).success();
    const nameNode = launch(dir, 'namenode');
    return await lend(nameNode, files, work).finally(() => nameNode.stop());
  });
}

async function lend<T>(
  nameNode: Program,
  files: number,
  work: (nameNode: Restarted) => Promise<T>,
): Promise<T> {
  const startMs = performance.now();
  const [addresses] = await nameNode.waitFor('stdout', /(?<=^ready ).+\n/m);
  const readableMs = performance.now() - startMs;
  const { address, serviceAddress } = JSON.parse(addresses);

  const client = new RpcClient(createRealHost(), ClientProtocol, { address, user: SUPERUSER });
  const dataNodes = Array.from(
    { length: REPLICATION },
    (_, index) => new DataNode(serviceAddress, index + 1),
  );
  try {
    await Promise.all(dataNodes.map((node) => node.report(files)));
    await nameNode.waitFor('stdout', /^writable$/m);
    return await work({
      readableMs,
      writableMs: performance.now() - startMs,
      listPage: () => listPage(client, (files - PAGE_ENTRIES) / 2),
      memory: () => memoryOf(nameNode),
    });
  } finally {
    client.close();
    for (const node of dataNodes) node.rpc.close();
  }
}

async function listPage(client: RpcClient<ClientProtocol>, first: number): Promise<void> {
  const startAfter = Buffer.from(first > 0 ? fileName(first - 1) : '');
  const request = { src: `/${FOLDER_NAME}`, startAfter, needLocation: false };
  const { dirList } = await client.call('getListing', request);
  const last = dirList?.partialListing[PAGE_ENTRIES - 1];
  assert.equal(last?.path.toString(), fileName(first + PAGE_ENTRIES - 1));
}

async function memoryOf(nameNode: Program): ReturnType<Restarted['memory']> {
  nameNode.stdin.write('\n');
  const [memory] = await nameNode.waitFor('stdout', /(?<=^memory ).+\n/m);
  return JSON.parse(memory);
}

/** Claims a replica of every block, and stores none. */
class DataNode {
  readonly rpc: RpcClient<DatanodeProtocol>;
  readonly #name: string;

  constructor(
    address: Address,
    private readonly number: number,
  ) {
    this.#name = `dn${number}`;
    const token = daemonToken(SECRET, this.#name);
    this.rpc = new RpcClient(createRealHost(), DatanodeProtocol, { address, token });
  }

  async report(files: number): Promise<void> {
    const storageId = this.#name;
    const ports = { xferPort: this.number, infoPort: this.number, ipcPort: this.number };
    await this.rpc.call('register', {
      id: { ipAddr: '127.0.0.1', hostName: this.#name, datanodeUuid: this.#name, ...ports },
      rack: '/default-rack',
      storages: [{ storageId, type: 'DISK', capacityBytes: 2 ** 40, usedBytes: 0, remainingBytes: 2 ** 40 }],
    });
    for (let from = 0; from < files; from += REPLICAS_PER_REPORT) {
      const length = Math.min(REPLICAS_PER_REPORT, files - from);
      const replicas = Array.from({ length }, (_, index) => {
        const { blockId, generationStamp, numBytes } = blockOf(from + index);
        return { blockId, generationStamp, numBytes, state: 'FINALIZED' as const };
      });
      const endsFullReport = from + length === files;
      await this.rpc.call('reportReplicas', { storages: [{ storageId, replicas }], endsFullReport });
    }
  }
}
