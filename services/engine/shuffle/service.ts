// How executors read each other's map output.
import { formatAddress } from '../../../shared/host/address.ts';
import type { Host } from '../../../shared/host/host.ts';
import { IOException } from '../../../shared/protocol/exceptions.ts';
import { method, protocol } from '../../../shared/protocol/protocol.ts';
import { bytes, int64, message, repeated, required } from '../../../shared/protocol/schema.ts';
import { type Service, service } from '../../../shared/rpc/service.ts';
import { asError, invariant } from '../../../shared/util/errors.ts';
import { mayReject } from '../../../shared/util/promises.ts';
import { type PeerAccess, Peers } from '../executor/peers.ts';
import type { Segment } from '../plan.ts';
import type { ShuffleFiles } from './files.ts';

/** A round is so much of a task's input. It takes one call to each executor that has a part of it. */
const ROUND_BYTES = 2 * 1024 * 1024;
const ROUND_SEGMENTS = 1024;
const ROUNDS_IN_FLIGHT = 3;

const FileRange = message('minidoop.ShuffleRange', {
  taskId: required(1, int64),
  start: required(2, int64),
  end: required(3, int64),
});

const ShuffleProtocol = protocol('minidoop.ShuffleProtocol', {
  fetch: method(
    message('minidoop.FetchRequest', { ranges: repeated(1, FileRange) }),
    message('minidoop.FetchResponse', { pieces: repeated(1, bytes) }),
  ),
});

export function shuffleService(files: ShuffleFiles): Service {
  return service(ShuffleProtocol, {
    async fetch({ ranges }) {
      try {
        return { pieces: await files.read(ranges) };
      } catch (error) {
        throw IOException(asError(error).message);
      }
    },
  });
}

/** The fault lies with the output, not with the task that wanted it. */
export class FetchFailure extends Error {
  override readonly name = 'FetchFailure';

  constructor(
    readonly segment: Segment,
    cause: unknown,
  ) {
    super(`Cannot fetch shuffle output from ${formatAddress(segment.address)}: ${asError(cause).message}`);
  }
}

export type FetcherSetup = PeerAccess & Readonly<{ executorId: string; files: ShuffleFiles }>;

export class ShuffleFetcher {
  readonly #peers: Peers<typeof ShuffleProtocol>;

  constructor(
    host: Host,
    private readonly setup: FetcherSetup,
  ) {
    this.#peers = new Peers(host, ShuffleProtocol, { token: setup.token, timeoutMs: setup.timeoutMs });
  }

  /** Always in the segments' order, so that a task that runs again sees the same records in the same order. */
  async *fetch(segments: readonly Segment[]): AsyncIterable<Buffer> {
    const inFlight: Promise<Buffer[]>[] = [];
    for (const round of inRounds(segments)) {
      if (inFlight.push(mayReject(this.#readRound(round))) < ROUNDS_IN_FLIGHT) continue;
      yield* (await inFlight.shift()) ?? [];
    }
    for (const arrival of inFlight) yield* await arrival;
  }

  async #readRound(round: readonly Segment[]): Promise<Buffer[]> {
    const byExecutor = new Map<string, [Segment, ...Segment[]]>();
    for (const segment of round) {
      const others = byExecutor.get(segment.executorId);
      if (others) others.push(segment);
      else byExecutor.set(segment.executorId, [segment]);
    }
    const answers = new Map(
      await Promise.all([...byExecutor].map(async ([id, ranges]) => [id, await this.#read(ranges)] as const)),
    );
    return round.map(({ executorId }) => {
      const piece = answers.get(executorId)?.shift();
      invariant(piece, 'an executor left out a piece of shuffle output');
      return piece;
    });
  }

  /** All are on one executor. The driver writes off all of its output together, so the first takes the blame. */
  async #read(ranges: [Segment, ...Segment[]]): Promise<Buffer[]> {
    const [first] = ranges;
    try {
      if (first.executorId === this.setup.executorId) return await this.setup.files.read(ranges);
      return [...(await this.#peers.at(first).call('fetch', { ranges })).pieces];
    } catch (error) {
      throw new FetchFailure(first, error);
    }
  }
}

/** Packs small segments together, and cuts large ones. */
function* inRounds(segments: readonly Segment[]): Iterable<Segment[]> {
  let round: Segment[] = [];
  let roomBytes = ROUND_BYTES;
  for (const segment of segments) {
    for (let start = segment.start; start < segment.end;) {
      const end = Math.min(segment.end, start + roomBytes);
      round.push({ ...segment, start, end });
      roomBytes -= end - start;
      start = end;
      if (roomBytes > 0 && round.length < ROUND_SEGMENTS) continue;
      yield round;
      round = [];
      roomBytes = ROUND_BYTES;
    }
  }
  if (round.length > 0) yield round;
}
