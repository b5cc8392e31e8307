import { masterAddresses } from '../../../../shared/config/addresses.ts';
import type { Configuration } from '../../../../shared/config/configuration.ts';
import type { Address, Host } from '../../../../shared/host/host.ts';
import { serveHttp } from '../../../../shared/http/edge/server.ts';
import { anonymousUser } from '../../../../shared/http/settings.ts';
import type { RunningResourceManager } from '../../index.ts';

/** The routes are loaded by the first request, since most clusters never get one. */
export async function serveResourceManagerWeb(
  host: Host,
  config: Configuration,
  { consult, clientAddress }: RunningResourceManager,
): Promise<Address> {
  const served = { host, consult, clientAddress, anonymousUser: config.get(anonymousUser) };
  const listener = await serveHttp(host, {
    port: config.get(masterAddresses.resourceManagerHttp).port,
    fastify: { routerOptions: { ignoreTrailingSlash: true, ignoreDuplicateSlashes: true } },
    routes: async (app) => (await import('./routes.ts')).restRoutes(app, served),
  });
  return listener.address;
}
