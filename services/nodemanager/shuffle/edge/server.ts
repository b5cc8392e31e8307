import { Readable } from 'node:stream';
import type { Host, Listener } from '../../../../shared/host/host.ts';
import { serveHttp } from '../../../../shared/http/edge/server.ts';
import { answerFetch, type Job } from '../fetch.ts';

export async function serveShuffle(
  host: Host,
  port: number,
  jobs: ReadonlyMap<string, Job>,
): Promise<Listener> {
  const listener: Listener = await serveHttp(host, {
    port,
    // Every request is signed with its job's secret.
    admitAnyUser: true,
    routes(app) {
      app.get('/mapOutput', async ({ url, headers }, reply) => {
        const answer = await answerFetch(host.disk, jobs, { port: listener.address.port, url, headers });
        const { status, body } = answer;
        reply.code(status).headers(answer.headers);
        if (typeof body !== 'string') return reply.send(Readable.from(body, { objectMode: false }));
        host.log.warn({ url, status, reason: body }, 'shuffle request refused');
        return reply.send(body);
      });
    },
  });
  return listener;
}
