import { formatAddress } from '../host/address.ts';
import type { Address, Host, Timer } from '../host/host.ts';
import { every } from '../host/time.ts';
import { FileNotFoundException } from '../protocol/exceptions.ts';
import { ClientProtocol } from '../protocol/hdfs/client-protocol.ts';
import { isStartUpSafeMode } from '../protocol/hdfs/safe-mode.ts';
import type { LocatedBlocks, ServerDefaults } from '../protocol/hdfs/types.ts';
import { RpcClient } from '../rpc/client.ts';
import { nameNodeAddress } from './path.ts';
import type { ClientSettings } from './settings.ts';
import { BlockReader } from './transfer/block-reader.ts';
import type { FileWriter } from './types.ts';

/** Half of the time after which another client may take a file over. */
const LEASE_RENEWAL_MS = 30_000;

export type Login = Readonly<{ address: Address; user: string; realUser?: string; retryForMs?: number }>;

/** What one client's readers and writers share: its name, its connections and its lease. */
export class Session {
  readonly clientName: string;
  readonly nameNode: RpcClient<ClientProtocol>;
  readonly blockReader: BlockReader;
  isClosed = false;
  readonly #writers = new Set<FileWriter>();
  #renewal: Timer | undefined;
  #serverDefaults: ServerDefaults | undefined;

  constructor(
    readonly host: Host,
    readonly settings: ClientSettings,
    readonly login: Login,
  ) {
    this.clientName = `DFSClient_minidoop_${host.random.bytes(8).toString('hex')}`;
    const { rpcTimeoutMs: timeoutMs, rpcIdleMs: idleMs } = settings;
    this.nameNode = new RpcClient(host, ClientProtocol, {
      ...login,
      timeoutMs,
      idleMs,
      isStarting: isStartUpSafeMode,
    });
    this.blockReader = new BlockReader(host, this.clientName, settings.socketTimeoutMs);
  }

  isServedAt(authority: string): boolean {
    return formatAddress(nameNodeAddress(authority)) === formatAddress(this.login.address);
  }

  masked(mode: number, umask = this.settings.umask): { perm: number } {
    return { perm: mode & ~umask };
  }

  async serverDefaults(): Promise<ServerDefaults> {
    this.#serverDefaults ??= (await this.nameNode.call('getServerDefaults', {})).serverDefaults;
    return this.#serverDefaults;
  }

  async locate(src: string, offset: number, length: number): Promise<LocatedBlocks> {
    const { locations } = await this.nameNode.call('getBlockLocations', { src, offset, length });
    if (!locations) throw FileNotFoundException(`File does not exist: ${src}`);
    return locations;
  }

  /** Keeps the lease alive until every writer has been released. */
  holdLease(writer: FileWriter): void {
    this.#writers.add(writer);
    this.#renewal ??= every(this.host.clock, LEASE_RENEWAL_MS, () => this.#renewLease());
  }

  releaseLease(writer: FileWriter): void {
    this.#writers.delete(writer);
    if (this.#writers.size > 0) return;
    this.#renewal?.cancel();
    this.#renewal = undefined;
  }

  close(): void {
    this.isClosed = true;
    for (const writer of this.#writers) writer.abort();
    this.blockReader.close();
    this.nameNode.close();
  }

  #renewLease(): void {
    this.nameNode
      .call('renewLease', { clientName: this.clientName })
      .catch((err) => this.host.log.warn({ err }, 'Could not renew the lease on open files'));
  }
}
