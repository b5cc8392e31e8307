import type { Host, Listener } from '../host/host.ts';
import type { AuthPolicy } from './authenticator.ts';
import { Dispatcher } from './dispatcher.ts';
import { ServerSession } from './server-session.ts';
import type { Service } from './service.ts';

export type RpcServerOptions = Readonly<{ port: number; services: readonly Service[]; auth: AuthPolicy }>;

export function serveRpc(host: Host, { port, services, auth }: RpcServerOptions): Promise<Listener> {
  const dispatcher = new Dispatcher(services, host.log);
  return host.network.listen(port, (connection) => {
    connection.receive(new ServerSession(host, connection, dispatcher, auth));
  });
}
