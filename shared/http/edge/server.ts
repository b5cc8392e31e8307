import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import type { FastifyInstance, FastifyServerOptions } from 'fastify';
import type { Connection, Host, Listener } from '../../host/host.ts';
import { invariant } from '../../util/errors.ts';
import { refusalOf } from './guard.ts';
import { RequestLines } from './request-lines.ts';
import { streamOf } from './stream.ts';

export type HttpOptions = Readonly<{
  port: number;
  routes(app: FastifyInstance): void | Promise<void>;
  /** Sees each admitted request first. It returns true if it has answered, which it does without Fastify. */
  shortcut?(request: IncomingMessage, response: ServerResponse): boolean;
  fastify?: FastifyServerOptions;
  /** For a port whose routes check a token themselves. Otherwise only our own OS user gets in. */
  admitAnyUser?: boolean;
  /** A client that sends `Expect: 100-continue` gets its answer without being asked for the body. */
  ignoresBodies?: boolean;
}>;

const IDLE_TIMEOUT_MS = 120_000;
/** Hadoop's limit. Long paths and attribute values travel in the URL. */
const MAX_HEADER_BYTES = 64 * 1024;

/**
 * Serves HTTP on a Host's network, so that it dies with its node. Fastify is loaded by the first request,
 * because most clusters never get one and it costs as much as the rest of start-up.
 */
export function serveHttp(host: Host, options: HttpOptions): Promise<Listener> {
  const peers = new WeakMap<Duplex, Readonly<{ isAdmitted: Promise<boolean>; lines: RequestLines }>>();
  let app: Promise<FastifyInstance> | undefined;

  const handle = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const peer = peers.get(request.socket);
    invariant(peer, 'a request comes over an accepted connection');
    peer.lines.latest = request;
    const refusal = refusalOf(request.headers, host.network, await peer.isAdmitted);
    if (refusal) {
      response.writeHead(403, { 'content-type': 'application/json', connection: 'close' });
      response.end(JSON.stringify({ message: refusal }));
      return;
    }
    response.setHeader('x-content-type-options', 'nosniff');
    if (options.shortcut?.(request, response)) return;
    app ??= buildApp(options);
    (await app).routing(request, response);
  };

  const onRequest = (request: IncomingMessage, response: ServerResponse): void => {
    handle(request, response).catch((error) => {
      host.log.error({ err: error }, 'request failed unexpectedly');
      response.destroy();
    });
  };
  const server = createServer({ maxHeaderSize: MAX_HEADER_BYTES }, onRequest);
  if (options.ignoresBodies) server.on('checkContinue', onRequest);

  return host.network.listen(options.port, (connection: Connection) => {
    const lines = new RequestLines();
    const stream = streamOf(connection, host.clock, IDLE_TIMEOUT_MS, lines);
    const isAdmitted = options.admitAnyUser ? Promise.resolve(true) : connection.peerIsOwner();
    peers.set(stream, { isAdmitted, lines });
    server.emit('connection', stream);
  });
}

async function buildApp(options: HttpOptions): Promise<FastifyInstance> {
  const { default: fastify } = await import('fastify');
  const app = fastify(options.fastify ?? {});
  await options.routes(app);
  await app.ready();
  return app;
}
