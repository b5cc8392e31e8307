import { IllegalArgumentException } from '../../protocol/exceptions.ts';
import { asError } from '../../util/errors.ts';
import type { Session } from '../session.ts';
import type { FileReader, OpenOptions } from '../types.ts';
import type { BlockList } from './block-list.ts';
import { Failover } from './failover.ts';

export class HdfsFileReader implements FileReader {
  readonly length: number;
  readonly #suspects = new Set<string>();

  constructor(
    private readonly session: Session,
    private readonly blocks: BlockList,
    private readonly options: OpenOptions,
  ) {
    this.length = blocks.length;
  }

  async read(position: number, length: number): Promise<Buffer> {
    const end = this.#checkedEnd(position, position + length);
    const bytes = Buffer.allocUnsafe(Math.max(end - position, 0));
    let filled = 0;
    for await (const piece of this.chunks(position, position + length)) filled += piece.copy(bytes, filled);
    return bytes;
  }

  async *chunks(start = 0, end = Number.POSITIVE_INFINITY): AsyncIterable<Buffer> {
    const { session, blocks } = this;
    const stop = this.#checkedEnd(start, end);
    for (let position = start; position < stop;) {
      const failover = new Failover(session, blocks, await blocks.blockAt(position), this.#suspects);
      const blockStop = Math.min(stop, blocks.endOf(failover.located));
      while (position < blockStop) {
        const node = await failover.nextNode();
        const { block, blockToken: token, offset } = failover.located;
        const range = {
          ...this.options,
          block,
          token,
          offset: position - offset,
          length: blockStop - position,
        };
        try {
          for await (const piece of session.blockReader.read(node, range)) {
            position += piece.length;
            yield piece;
          }
        } catch (error) {
          await failover.failed(node, asError(error));
        }
      }
    }
  }

  #checkedEnd(start: number, end: number): number {
    const stop = Math.min(end, this.length);
    if (Number.isInteger(start) && Number.isInteger(stop) && start >= 0 && end >= start) return stop;
    throw IllegalArgumentException(`Cannot read ${this.blocks.src} from byte ${start} to byte ${end}`);
  }
}
