import type { Host } from '../../host/host.ts';
import { ReplaceBlock } from '../../protocol/hdfs/moves.ts';
import { OperationResponse } from '../../protocol/hdfs/transfer.ts';
import type { LocatedBlock } from '../../protocol/hdfs/types.ts';
import { forEachConcurrently } from '../../util/concurrently.ts';
import { asError } from '../../util/errors.ts';
import type { LocatedEntry } from '../admin.ts';
import type { HdfsClient } from '../client.ts';
import { isWithin } from '../path.ts';
import { nodeName } from '../status.ts';
import { Channel, Op, OperationError } from '../transfer/channel.ts';
import { type BlockPlan, Layout, type Move } from './layout.ts';

const FILES_AT_ONCE = 8;
/** A DataNode that is busy with a move gives a sign of life every 30 s. */
const SILENCE_MS = 300_000;

export type Outcome = Readonly<{ moved: Move[]; failures: string[] }>;

/** One pass of the mover or the balancer: it plans on a picture of the cluster, and then makes the moves. */
export class Round {
  readonly #movesByFile = new Map<string, Move[]>();
  /** Snapshots share blocks with the present. */
  readonly #seenBlockIds = new Set<number>();

  static async start(host: Host, fs: HdfsClient): Promise<Round> {
    return new Round(host, fs, new Layout(await fs.admin.storages()));
  }

  constructor(
    private readonly host: Host,
    private readonly fs: HdfsClient,
    readonly layout: Layout,
  ) {}

  get moves(): Move[] {
    return [...this.#movesByFile.values()].flat();
  }

  /** Offers each finished block under the paths to the planner, once. */
  async plan(
    paths: readonly string[],
    planner: (plan: BlockPlan, file: LocatedEntry) => void,
  ): Promise<void> {
    for (const root of [...paths, ...(await this.#snapshotsUnder(paths))]) {
      for await (const file of this.fs.admin.walk(root)) {
        const moves = this.#unseenBlocksOf(file).flatMap((block) => {
          const plan = this.layout.planFor(block);
          planner(plan, file);
          return plan.moves;
        });
        if (moves.length > 0) this.#movesByFile.set(file.fullPath, moves);
      }
    }
  }

  /** A move that fails leaves its replica where it was. */
  async run(): Promise<Outcome> {
    const outcome: Outcome = { moved: [], failures: [] };
    await forEachConcurrently([...this.#movesByFile], FILES_AT_ONCE, async ([path, moves]) => {
      const file = await this.fs.admin.locate(path, { needBlockToken: true });
      const blocks = new Map(file?.locations?.blocks.map((located) => [located.block.blockId, located]));
      for (const move of moves) {
        const block = blocks.get(move.blockId);
        if (!block) continue;
        await this.#replace(block, move).then(
          () => outcome.moved.push(move),
          (error) => outcome.failures.push(`Failed to move ${describe(move)}: ${asError(error).message}`),
        );
      }
    });
    return outcome;
  }

  async #snapshotsUnder(paths: readonly string[]): Promise<string[]> {
    const snapshots: string[] = [];
    for (const directory of await this.fs.snapshots.directories()) {
      if (!paths.some((path) => isWithin(path, directory.path))) continue;
      for (const { path } of await this.fs.snapshots.list(directory.path)) snapshots.push(path);
    }
    return snapshots;
  }

  #unseenBlocksOf({ locations }: LocatedEntry): LocatedBlock[] {
    const unfinishedId = locations?.isLastBlockComplete ? undefined : locations?.lastBlock?.block.blockId;
    const blocks = (locations?.blocks ?? []).filter(({ block }) => !this.#seenBlockIds.has(block.blockId));
    for (const { block } of blocks) this.#seenBlockIds.add(block.blockId);
    return blocks.filter(({ block, corrupt }) => !corrupt && block.blockId !== unfinishedId);
  }

  async #replace({ block, blockToken: token }: LocatedBlock, { from, to }: Move): Promise<void> {
    const channel = await Channel.open(this.host, to.node, SILENCE_MS);
    try {
      channel.sendOp(Op.replaceBlock, ReplaceBlock, {
        header: { block, token },
        replacedUuid: from.node.id.datanodeUuid,
        source: from.node,
        storageType: to.type,
      });
      let response = await channel.receive(OperationResponse);
      while (response.status === 'IN_PROGRESS') response = await channel.receive(OperationResponse);
      if (response.status !== 'SUCCESS') throw new OperationError(response);
    } finally {
      channel.destroy();
    }
  }
}

function describe({ blockId, from, to }: Move): string {
  return `blk_${blockId} from ${nodeName(from.node)}:${from.type} to ${nodeName(to.node)}:${to.type}`;
}
