// How executors read each other's map output.
import { formatAddress } from '../../../shared/host/address.ts';
import type { Host } from '../../../shared/host/host.ts';
import { IOException } from '../../../shared/protocol/exceptions.ts';
import { method, protocol } from '../../../shared/protocol/protocol.ts';
import { bytes, int64, message, required } from '../../../shared/protocol/schema.ts';
import { type Service, service } from '../../../shared/rpc/service.ts';
import { asError } from '../../../shared/util/errors.ts';
import { mayReject } from '../../../shared/util/promises.ts';
import { type PeerAccess, Peers } from '../executor/peers.ts';
import type { Segment } from '../plan.ts';
import type { ShuffleFiles } from './files.ts';

const PIECE_BYTES = 2 * 1024 * 1024;
const PIECES_IN_FLIGHT = 16;

const ShuffleProtocol = protocol('minidoop.ShuffleProtocol', {
  fetch: method(
    message('minidoop.FetchRequest', {
      taskId: required(1, int64),
      start: required(2, int64),
      end: required(3, int64),
    }),
    message('minidoop.FetchResponse', { data: required(1, bytes) }),
  ),
});

export function shuffleService(files: ShuffleFiles): Service {
  return service(ShuffleProtocol, {
    async fetch({ taskId, start, end }) {
      try {
        return { data: await files.read(taskId, start, end) };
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
    const inFlight: Promise<Buffer>[] = [];
    for (const piece of segments.flatMap(inPieces)) {
      const arrival = this.#read(piece).catch((error) => Promise.reject(new FetchFailure(piece, error)));
      if (inFlight.push(mayReject(arrival)) === PIECES_IN_FLIGHT) yield* inFlight.splice(0, 1);
    }
    yield* inFlight;
  }

  async #read(segment: Segment): Promise<Buffer> {
    const { executorId, taskId, start, end } = segment;
    if (executorId === this.setup.executorId) return this.setup.files.read(taskId, start, end);
    return (await this.#peers.at(segment).call('fetch', { taskId, start, end })).data;
  }
}

function inPieces(segment: Segment): Segment[] {
  const pieces: Segment[] = [];
  for (let start = segment.start; start < segment.end; start += PIECE_BYTES) {
    pieces.push({ ...segment, start, end: Math.min(start + PIECE_BYTES, segment.end) });
  }
  return pieces;
}
