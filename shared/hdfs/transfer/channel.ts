import { dial } from '../../host/address.ts';
import type { Address, Clock, Connection, Host } from '../../host/host.ts';
import { StreamReader } from '../../host/stream-reader.ts';
import { withTimeout } from '../../host/time.ts';
import { OperationResponse } from '../../protocol/hdfs/transfer.ts';
import type { DatanodeInfo } from '../../protocol/hdfs/types.ts';
import type { Message } from '../../protocol/schema.ts';
import { encodePacketHead, type Packet, readPacket } from './packet.ts';

const VERSION = 28;
const MAX_MESSAGE_BYTES = 1024 * 1024;
/** Hadoop's default. It is long because a reader may take its time over what it has read. */
export const WRITE_TIMEOUT_MS = 480_000;

export const Op = {
  writeBlock: 80,
  readBlock: 81,
  replaceBlock: 83,
  copyBlock: 84,
  blockChecksum: 85,
  transferBlock: 86,
} as const;

/** A DataNode's refusal of an operation. */
export class OperationError extends Error {
  override readonly name = 'OperationError';

  constructor(readonly response: OperationResponse) {
    super(response.message ? `${response.status}: ${response.message}` : response.status);
  }
}

export function transferAddress({ id }: DatanodeInfo): Address {
  return { host: id.ipAddr, port: id.xferPort };
}

/** Either end of a connection that speaks the block transfer protocol. */
export class Channel {
  readonly #reader: StreamReader;

  constructor(
    private readonly clock: Clock,
    private readonly connection: Connection,
    timeoutMs: number,
  ) {
    this.#reader = new StreamReader(clock, connection, timeoutMs);
  }

  static async open(host: Host, node: DatanodeInfo, timeoutMs: number): Promise<Channel> {
    return new Channel(host.clock, await dial(host, transferAddress(node), timeoutMs), timeoutMs);
  }

  get closed(): boolean {
    return this.#reader.closed;
  }

  /** How long the peer may stay silent, from the next read on. */
  setTimeoutMs(timeoutMs: number): void {
    this.#reader.setTimeoutMs(timeoutMs);
  }

  sendOp<In>(op: number, type: Message<unknown, In>, request: NoInfer<In>): void {
    this.connection.write(Buffer.of(0, VERSION, op));
    this.send(type, request);
  }

  /** The code of the next operation. Its request follows. */
  async receiveOp(): Promise<number> {
    const start = await this.#reader.read(3);
    const version = start.readUInt16BE();
    if (version !== VERSION) throw new Error(`Block transfer version ${version} is not ${VERSION}`);
    return start.readUInt8(2);
  }

  /** False means that the peer lags: await `drained` before sending much more. */
  send<In>(type: Message<unknown, In>, value: NoInfer<In>): boolean {
    return this.connection.write(type.encodeDelimited(value));
  }

  async receive<Out>(type: Message<Out>): Promise<Out> {
    return type.decode(await this.#reader.readDelimited(MAX_MESSAGE_BYTES));
  }

  /** Throws an `OperationError` for any other response. */
  async receiveSuccess(): Promise<OperationResponse> {
    const response = await this.receive(OperationResponse);
    if (response.status !== 'SUCCESS') throw new OperationError(response);
    return response;
  }

  /** Answers as `send` does. */
  sendPacket(packet: Packet): boolean {
    let hasRoom = this.connection.write(encodePacketHead(packet));
    for (const piece of packet.data) hasRoom = this.connection.write(piece);
    return hasRoom;
  }

  receivePacket(): Promise<Packet> {
    return readPacket(this.#reader);
  }

  drained(): Promise<void> {
    return withTimeout(
      this.clock,
      WRITE_TIMEOUT_MS,
      'waiting for the peer to read',
      this.connection.drained(),
    );
  }

  /** Sends what is queued first. */
  end(): void {
    this.connection.end();
  }

  destroy(): void {
    this.connection.destroy();
  }
}
