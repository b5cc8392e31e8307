import type { ServerResponse } from 'node:http';
import type { Address, Host } from '../../../../shared/host/host.ts';
import { serveHttp } from '../../../../shared/http/edge/server.ts';
import { type Administered, sendOverview, shutDown } from './administered.ts';

/** `minidoop status` and `down` ask only for these, and so wait for no library to load. */
const SHORTCUTS = new Map<string, (served: Administered, response: ServerResponse) => void>([
  ['GET /api/v1/cluster', sendOverview],
  ['POST /api/v1/shutdown', shutDown],
]);

/** The routes are loaded by the first request that needs them, since most clusters never get one. */
export async function serveAdminApi(host: Host, port: number, served: Administered): Promise<Address> {
  const listener = await serveHttp(host, {
    port,
    shortcut({ method, url }, response) {
      const answer = SHORTCUTS.get(`${method} ${url}`);
      answer?.(served, response);
      return answer !== undefined;
    },
    routes: async (app) => (await import('./routes.ts')).adminRoutes(app, served),
  });
  return listener.address;
}
