// What must be true once the faults have stopped, judged by what clients read and what lies on the disks.
import { posix } from 'node:path';
import { sleep } from '../../../shared/host/time.ts';
import type { FileStatus, LocatedBlocks } from '../../../shared/protocol/hdfs/types.ts';
import { LONG_MAX } from '../../../shared/protocol/schema.ts';
import { holds, replicasByBlock, type Stored } from '../scenario/replicas.ts';
import { type Backstage, type Testbed, Violation, withClient } from '../scenario/testbed.ts';
import type { Client } from './client.ts';
import type { Ledger } from './ledger.ts';
import type { Race } from './race.ts';
import { isWithin } from './tree.ts';
import { yarnLeftovers } from './yarn-limits.ts';

const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 16_000;

type Listed = Readonly<{ path: string; status: FileStatus }>;
type ByBlock = ReadonlyMap<number, readonly Stored[]>;
type StoredFile = Listed & Readonly<{ located: LocatedBlocks }>;

/** Jobs keep their files here. The model does not know them. */
const JOBS_FOLDER = '/tmp';
const PROBE_PATH = '/tmp/probe';

export class Audit {
  constructor(
    private readonly testbed: Testbed,
    private readonly backstage: Backstage,
    private readonly ledger: Ledger,
    private readonly client: Client,
  ) {}

  /** Waits until every file is closed and has its replicas, and all that is of no more use has gone. */
  async awaitHealing(boundMs: number): Promise<void> {
    const { clock } = this.testbed.host;
    const deadlineMs = clock.monotonicMs() + boundMs;
    for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
      const ailment = await this.#ailment();
      if (ailment === undefined) return;
      if (clock.monotonicMs() > deadlineMs)
        throw new Violation(`${boundMs / 1000} s after the last fault, ${ailment}`);
      await sleep(clock, pauseMs);
    }
  }

  /** Adds a listing of each of these folders, and of all below them, to the history. */
  async listAll(folders: Iterable<string>): Promise<void> {
    for (const folder of folders) {
      const children = ((await this.client.list(folder)) ?? []).filter(
        ({ fileType }) => fileType === 'IS_DIR',
      );
      await this.listAll(children.map(({ path }) => posix.join(folder, String(path))));
    }
  }

  /** The sums are made from listings, and the NameNode's own counters have to agree with them. */
  async checkQuotas(quotas: Race['quotas']): Promise<void> {
    for (const [
      path,
      { names = Number.POSITIVE_INFINITY, space = Number.POSITIVE_INFINITY },
    ] of Object.entries(quotas)) {
      const below = await this.#walk(path);
      const sum = below.reduce((sum, { status }) => sum + status.length * status.replication, 0);
      const { usage } = await this.client.session.nameNode.call('getQuotaUsage', { path });
      const found = `${path} has ${below.length + 1} names and ${sum} bytes`;
      if (below.length + 1 > names || sum > space) throw new Violation(`${found}, which is over its quota`);
      if (usage.fileAndDirectoryCount !== below.length + 1 || usage.spaceConsumed !== sum)
        throw new Violation(
          `${found}, but is charged ${usage.fileAndDirectoryCount} and ${usage.spaceConsumed}`,
        );
    }
  }

  async #ailment(): Promise<string | undefined> {
    const { nameNode, resourceManager } = this.backstage.cluster;
    if (!nameNode.daemon || !resourceManager.daemon) return 'a master is down';
    if (nameNode.daemon.summary().safeMode) return 'the NameNode is in safe mode';
    const { entries } = await this.client.session.nameNode.call('listOpenFiles', {
      id: 0,
      types: ['ALL_OPEN_FILES'],
      path: '/',
    });
    if (entries[0]) return `${entries[0].path} is still open`;
    const leftover = yarnLeftovers(resourceManager.daemon.summary());
    if (leftover) return leftover;
    // A file with one replica may have gone with a node that is lost for good.
    const isAllUp = this.testbed.nodes().every(({ state }) => state === 'up');
    const [stored, files] = await Promise.all([replicasByBlock(this.testbed), this.#files()]);
    const kept = files.filter(({ status }) => isAllUp || status.replication > 1);
    return (
      this.#misplaced(kept, stored) ??
      orphanAmong(stored, files) ??
      (await this.#damaged(kept, stored)) ??
      (await this.#unwritable())
    );
  }

  #misplaced(files: readonly StoredFile[], stored: ByBlock): string | undefined {
    for (const { path, status, located } of files) {
      for (const { block } of located.blocks) {
        const replicas = stored.get(block.blockId) ?? [];
        const stale = replicas.find(
          ({ label }) => label.state !== 'FINALIZED' || label.generationStamp !== block.generationStamp,
        );
        if (stale) return `${stale.path} is a stale replica of ${path}`;
        const objection = this.#objectToSpread(replicas, status.replication);
        if (objection) return `block ${block.blockId} of ${path} ${objection}`;
      }
    }
    return undefined;
  }

  /** Reads each file, and compares every replica on the disks with it. */
  async #damaged(files: readonly StoredFile[], stored: ByBlock): Promise<string | undefined> {
    for (const { path, status, located } of files) {
      if (isWithin(path, JOBS_FOLDER)) continue;
      const bytes = await this.client.read(path).catch((error) => {
        throw new Violation(`${path} can't be read: ${error}`);
      });
      const content = this.ledger.contentOf(status.fileId);
      const objection = content.objectTo(bytes, content.promises());
      if (objection) throw new Violation(`${path} ${objection}`);
      for (const { block, offset } of located.blocks) {
        const expected = bytes.subarray(offset, offset + block.numBytes);
        for (const replica of stored.get(block.blockId) ?? [])
          if (!(await holds(replica, expected))) return `${replica.path}, of ${path}, is damaged`;
      }
    }
    return undefined;
  }

  /** Any of the race's writes may fail, so this alone shows that writing still works. */
  #unwritable(): Promise<string | undefined> {
    return withClient(this.testbed, undefined, async (fs) => {
      await fs.writeFile(PROBE_PATH, 'written');
      await fs.appendFile(PROBE_PATH, ' and appended');
      const text = await fs.readFile(PROBE_PATH, 'utf8');
      await fs.delete(PROBE_PATH);
      return text === 'written and appended' ? undefined : `a new file reads "${text}"`;
    }).catch((error) => `a new file fails with ${error}`);
  }

  #objectToSpread(replicas: readonly Stored[], replication: number): string | undefined {
    const running = this.testbed.nodes().filter(({ role, state }) => role === 'datanode' && state === 'up');
    const holders = replicas.map(({ node }) => node);
    const racksOf = (nodes: typeof running): number => new Set(nodes.map(({ rack }) => rack)).size;
    const where = `is on [${holders.map(({ name }) => name)}]`;
    const wanted = Math.min(replication, running.length);
    if (holders.length !== wanted) return `${where}, not on ${wanted} nodes`;
    return racksOf(holders) < Math.min(2, wanted, racksOf(running)) ? `${where}, all in one rack` : undefined;
  }

  async #files(): Promise<StoredFile[]> {
    const files = (await this.#walk('/')).filter(({ status }) => status.fileType !== 'IS_DIR');
    return Promise.all(
      files.map(async (file) => ({
        ...file,
        located: await this.client.session.locate(file.path, 0, LONG_MAX),
      })),
    );
  }

  async #walk(folder: string): Promise<Listed[]> {
    const request = { src: folder, startAfter: Buffer.alloc(0), needLocation: false };
    const { dirList } = await this.client.session.nameNode.call('getListing', request);
    const listed: Listed[] = [];
    for (const status of dirList?.partialListing ?? []) {
      const path = posix.join(folder, String(status.path));
      listed.push({ path, status }, ...(status.fileType === 'IS_DIR' ? await this.#walk(path) : []));
    }
    return listed;
  }
}

function orphanAmong(stored: ByBlock, files: readonly StoredFile[]): string | undefined {
  const owned = new Set(files.flatMap(({ located }) => located.blocks.map(({ block }) => block.blockId)));
  const [orphan] = [...stored].flatMap(([blockId, replicas]) => (owned.has(blockId) ? [] : replicas));
  return orphan && `${orphan.path} belongs to no file`;
}
