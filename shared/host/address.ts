import type { Host } from './host.ts';
import type { Address, Connection } from './network.ts';
import { withTimeout } from './time.ts';

export function formatAddress({ host, port }: Address): string {
  return `${host}:${port}`;
}

export function parseAddress(text: string, defaultPort?: number): Address {
  const [, host, digits] = /^([^:/\s]+)(?::(\d+))?$/.exec(text) ?? [];
  const port = digits === undefined ? defaultPort : Number(digits);
  if (host === undefined || port === undefined || port > 65535) {
    throw new Error(`"${text}" is not an address of the form host:port`);
  }
  return { host, port };
}

/** Connects within a deadline. A connection that arrives too late is closed. */
export async function dial(host: Host, address: Address, timeoutMs: number): Promise<Connection> {
  const attempt = host.network.connect(address);
  try {
    return await withTimeout(host.clock, timeoutMs, `connecting to ${formatAddress(address)}`, attempt);
  } catch (error) {
    attempt.then(
      (late) => late.destroy(),
      () => {},
    );
    throw error;
  }
}
