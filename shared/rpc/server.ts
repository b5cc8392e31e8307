import type { Host, Listener } from '../host/host.ts';
import type { AuthPolicy } from './authenticator.ts';
import { Dispatcher } from './dispatcher.ts';
import type { FairCallQueue } from './fair-call-queue.ts';
import { ServerSession } from './server-session.ts';
import type { Service } from './service.ts';

export type RpcServerOptions = Readonly<{
  port: number;
  services: readonly Service[];
  auth: AuthPolicy;
  /** Without one, calls run in the order of their arrival. */
  queue?: FairCallQueue;
}>;

export function serveRpc(host: Host, { port, services, auth, queue }: RpcServerOptions): Promise<Listener> {
  const dispatcher = new Dispatcher(
    services.map((service) => host.intercept?.(service, host) ?? service),
    host.log,
  );
  return host.network.listen(port, (connection) => {
    connection.receive(new ServerSession(host, connection, dispatcher, auth, queue));
  });
}
