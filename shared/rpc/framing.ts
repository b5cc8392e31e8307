// A connection opens with a preamble. After it, each frame is a 4-byte length and some delimited messages.
import type { Writer } from 'protobufjs/minimal.js';
import { finish, newWriter } from '../protocol/schema.ts';
import { ByteQueue } from '../util/byte-queue.ts';

export const RPC_MAGIC = 'hrpc';
export const RPC_VERSION = 9;
export const PREAMBLE_BYTES = 7;
export const AuthProtocol = { none: 0, sasl: 0xdf } as const;

/** Negative call ids mark the frames that are not calls. */
export const CallId = { invalid: -2, connectionContext: -3, ping: -4, sasl: -33 } as const;

/** Hadoop's `ipc.maximum.data.length`. */
export const MAX_FRAME_BYTES = 128 * 1024 * 1024;

const LENGTH_BYTES = 4;

export function preamble(authProtocol: number): Buffer {
  const serviceClass = 0;
  return Buffer.from([...Buffer.from(RPC_MAGIC), RPC_VERSION, serviceClass, authProtocol]);
}

export function frame(writeMessages: (writer: Writer) => void): Buffer {
  const writer = newWriter().fixed32(0);
  writeMessages(writer);
  const bytes = finish(writer);
  bytes.writeUInt32BE(bytes.length - LENGTH_BYTES);
  return bytes;
}

export class FrameQueue extends ByteQueue {
  #frameBytes: number | undefined;

  /** The next whole frame, if it has arrived. One that is too long is refused before it is buffered. */
  nextFrame(limitBytes: number): Buffer | undefined {
    if (this.#frameBytes === undefined) {
      if (this.length < LENGTH_BYTES) return undefined;
      this.#frameBytes = this.take(LENGTH_BYTES).readUInt32BE();
    }
    if (this.#frameBytes > limitBytes) {
      throw new Error(`A message of ${this.#frameBytes} bytes is longer than the limit of ${limitBytes}`);
    }
    if (this.length < this.#frameBytes) return undefined;
    const bytes = this.take(this.#frameBytes);
    this.#frameBytes = undefined;
    return bytes;
  }
}
