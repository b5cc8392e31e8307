import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { formatAddress } from '../address.ts';
import type { Connection, Network } from '../network.ts';
import { type PipeSide, pipe } from '../pipe.ts';
import { socketConnection } from './socket.ts';

/** The listeners of one process, by address. */
export type LocalLinks = Map<string, (connection: Connection) => void>;

const BACKLOG = 4096;

export function realNetwork(
  hostname: string,
  ip: string,
  links: LocalLinks = new Map(),
  keepsAlive = true,
): Network {
  const open = (socket: Socket): Connection => socketConnection(keepsAlive ? socket : socket.unref());
  return {
    hostname,
    ip,

    async listen(port, accept) {
      const server = createServer({ noDelay: true }, (socket) => accept(open(socket)));
      await once(server.listen({ host: ip, port, backlog: BACKLOG }), 'listening');
      if (!keepsAlive) server.unref();
      const address = { host: hostname, port: (server.address() as AddressInfo).port };
      const names = [hostname, ip].map((host) => formatAddress({ host, port: address.port }));
      for (const name of names) links.set(name, accept);
      // A failed accept, as when file handles run out, costs only that connection.
      server.on('error', () => {});
      return {
        address,
        close() {
          if (!server.listening) return;
          for (const name of names) links.delete(name);
          server.close();
        },
      };
    },

    async connect(address) {
      const accept = links.get(formatAddress(address));
      if (accept) {
        const [near, far] = pipe(inMemory(ip), inMemory(address.host));
        accept(far);
        return near;
      }
      // The source address is how a NameNode knows which worker a writer is on.
      const localAddress = ip !== '127.0.0.1' && isLoopback(ip) && isLoopback(address.host) ? ip : undefined;
      const socket = connect({ ...address, localAddress, noDelay: true });
      await once(socket, 'connect');
      return open(socket);
    },
  };
}

function inMemory(ip: string): PipeSide {
  return { ip, afterTransit: setImmediate };
}

/** Only in the usual spelling, since Node binds to no other. */
function isLoopback(host: string): boolean {
  return /^127(\.(0|[1-9]\d*)){3}$/.test(host);
}
