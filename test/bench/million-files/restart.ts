// Starts a NameNode on a filled folder, reports the replicas as DataNodes would, and measures it.
import assert from 'node:assert/strict';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Address } from '../../../shared/host/host.ts';
import { createRealHost } from '../../../shared/host/real/index.ts';
import { ClientProtocol } from '../../../shared/protocol/hdfs/client-protocol.ts';
import { DatanodeProtocol } from '../../../shared/protocol/hdfs/datanode-protocol.ts';
import { RpcClient } from '../../../shared/rpc/client.ts';
import { daemonToken } from '../../../shared/rpc/tokens.ts';
import { Program } from '../../interop/harness/index.ts';
import { elapsedMs, medians } from '../measure.ts';
import { blockOf, FOLDER_NAME, fileName, REPLICATION, SECRET, SUPERUSER } from './namespace.ts';

export const PAGE_ENTRIES = 1000;
const REPLICAS_PER_REPORT = 5000;

export type Restart = Readonly<{
  /** From the launch of the process until it takes calls. */
  readableMs: number;
  /** Until it has left safe mode too. */
  writableMs: number;
  pageMs: number;
  /** Live objects and buffers, after a full collection. */
  heapBytes: number;
  /** Before that collection. */
  residentBytes: number;
}>;

export async function restartWith(files: number): Promise<Restart> {
  const dir = await mkdtemp(join(tmpdir(), 'minidoop-bench-'));
  try {
    await launch('fill.ts', [dir, `${files}`]).success();
    const nameNode = launch('namenode.ts', [dir]);
    return await measure(nameNode, files).finally(() => nameNode.stop());
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}

function launch(name: string, args: readonly string[]): Program {
  const script = fileURLToPath(new URL(name, import.meta.url));
  return new Program(process.execPath, ['--expose-gc', '--import', 'tsx', script, ...args], { name });
}

async function measure(nameNode: Program, files: number): Promise<Restart> {
  const startMs = performance.now();
  const [addresses] = await nameNode.waitFor('stdout', /(?<=^ready ).+\n/m);
  const readableMs = performance.now() - startMs;
  const { address, serviceAddress } = JSON.parse(addresses);

  const dataNodes = Array.from(
    { length: REPLICATION },
    (_, index) => new DataNode(serviceAddress, index + 1),
  );
  try {
    await Promise.all(dataNodes.map((node) => node.report(files)));
    await nameNode.waitFor('stdout', /^writable$/m);
    const writableMs = performance.now() - startMs;
    const pageMs = await timePage(address, files);
    nameNode.stdin.write('\n');
    const [memory] = await nameNode.waitFor('stdout', /(?<=^memory ).+\n/m);
    return { readableMs, writableMs, pageMs, ...JSON.parse(memory) };
  } finally {
    for (const node of dataNodes) node.rpc.close();
  }
}

/** A page from the middle of the folder. */
async function timePage(address: Address, files: number): Promise<number> {
  const rpc = new RpcClient(createRealHost(), ClientProtocol, { address, user: SUPERUSER });
  const first = (files - PAGE_ENTRIES) / 2;
  const startAfter = Buffer.from(first > 0 ? fileName(first - 1) : '');
  const list = async () => {
    const { dirList } = await rpc.call('getListing', {
      src: `/${FOLDER_NAME}`,
      startAfter,
      needLocation: false,
    });
    assert.equal(
      dirList?.partialListing[PAGE_ENTRIES - 1]?.path.toString(),
      fileName(first + PAGE_ENTRIES - 1),
    );
  };
  try {
    return (await medians({ warmUps: 100, runs: 101 }, { page: () => elapsedMs(list) })).page;
  } finally {
    rpc.close();
  }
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
