export type Address = Readonly<{ host: string; port: number }>;

export interface Network {
  /** The name under which others reach this machine. It is also its identity for locality. */
  readonly hostname: string;
  /** The numeric address behind `hostname`. */
  readonly ip: string;
  /** Port 0 picks a free one. Rejects with code `EADDRINUSE`. Resolves to the address that peers dial. */
  listen(port: number, accept: (connection: Connection) => void): Promise<Listener>;
  /** Rejects with code `ECONNREFUSED` when nobody listens. May hang on a cut link: callers set a deadline. */
  connect(address: Address): Promise<Connection>;
}

export interface Listener {
  readonly address: Address;
  /** Stops accepting. Open connections stay open. */
  close(): void;
}

export interface Receiver {
  /** Chunks keep their order, but not their boundaries. The receiver may keep one, but not change it. */
  data(chunk: Buffer): void;
  /** Called once, after the last chunk, whichever side closed. `error` is absent after an orderly close. */
  closed(error?: Error): void;
}

/** A byte stream in both directions. */
export interface Connection {
  readonly remoteIp: string;
  /** Starts delivery. Nothing is lost before this call. */
  receive(receiver: Receiver): void;
  /**
   * Queues the bytes, which the caller must not change afterwards. Writes of one turn leave together.
   * False means that the peer lags: await `drained` before writing more. A closed connection drops writes.
   */
  write(bytes: Buffer): boolean;
  /** Resolves when there is room to write, or the connection has closed. */
  drained(): Promise<void>;
  pause(): void;
  resume(): void;
  /**
   * Lets writes go on after `closed`, for a peer that shuts only its sending side and still awaits answers.
   * The caller must then call `end` or `destroy` in every case.
   */
  allowHalfOpen(): void;
  /** Sends what is queued, then closes both directions. */
  end(): void;
  /** Closes at once. What is queued may be lost. */
  destroy(): void;
  /** Whether the peer runs as the same OS user as we do. Costs milliseconds. */
  peerIsOwner(): Promise<boolean>;
}
