import type { FastifyError, FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Host } from '../../../../shared/host/host.ts';
import { ApplicationClientProtocol } from '../../../../shared/protocol/yarn/application-client.ts';
import { RpcClient } from '../../../../shared/rpc/client.ts';
import type { RunningResourceManager } from '../../index.ts';
import { applicationEndpoints } from '../applications.ts';
import { attemptEndpoints } from '../attempts.ts';
import { changeEndpoints } from '../changes.ts';
import { clusterEndpoints } from '../cluster.ts';
import { Accepted, type Exchange, PATH_PREFIX } from '../endpoint.ts';
import { BadRequestException, failureOf, NotAcceptableException, NotFoundException } from '../failure.ts';
import { nodeEndpoints } from '../nodes.ts';
import { schedulerEndpoints } from '../scheduler.ts';

type Served = Pick<RunningResourceManager, 'consult' | 'clientAddress'> &
  Readonly<{ host: Host; anonymousUser: string }>;

type Request = FastifyRequest<{ Params: Record<string, string>; Body: string | undefined }>;

const ENDPOINTS = Object.entries({
  ...clusterEndpoints,
  ...nodeEndpoints,
  ...schedulerEndpoints,
  ...applicationEndpoints,
  ...attemptEndpoints,
  ...changeEndpoints,
});

export function restRoutes(app: FastifyInstance, served: Served): void {
  // Clients label an empty body as JSON, and curl labels JSON as a form, so each endpoint reads its own.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'string' }, (_request, body, done) => done(null, body));

  app.setErrorHandler((error: FastifyError, _request, reply) => {
    // Only fastify's own refusals, as of a body that is too large, come with a status.
    const { status, json } = failureOf(error.statusCode ? BadRequestException(error.message) : error);
    if (status === 500) served.host.log.warn({ err: error }, 'request failed');
    return reply.code(error.statusCode ?? status).send(json);
  });
  app.setNotFoundHandler(({ method, url }) => {
    throw NotFoundException(`minidoop's ResourceManager does not serve ${method} ${url}`);
  });

  for (const [key, endpoint] of ENDPOINTS) {
    const [method = '', path] = key.split(' ');
    const handler = (request: Request, reply: FastifyReply): Promise<unknown> =>
      serve(served, endpoint, request, reply);
    app.route({ method, url: `${PATH_PREFIX}${path}`, handler });
  }
  // Hadoop's clients ask this first, to learn whether they have to authenticate.
  app.options(`${PATH_PREFIX}/*`, async () => '');
  // Clients and health checks tell a live ResourceManager by its front page.
  for (const page of ['/', '/cluster']) app.get(page, (_request, reply) => reply.redirect(PATH_PREFIX));
}

async function serve(
  { host, consult, clientAddress, anonymousUser }: Served,
  endpoint: (exchange: Exchange) => unknown,
  { url, params, headers, body = '' }: Request,
  reply: FastifyReply,
): Promise<FastifyReply> {
  if (/xml/.test(headers.accept ?? '') && !/json|\*/.test(headers.accept ?? '')) {
    throw NotAcceptableException('minidoop answers in JSON only');
  }
  const query = new URL(url, 'http://localhost').searchParams;
  const user = query.get('user.name') || anonymousUser;
  const rpc = new RpcClient(host, ApplicationClientProtocol, { address: clientAddress, user });
  const part = (name: string): string => params[name] ?? '';
  try {
    const answer = await consult((manager) => endpoint({ manager, rpc, user, part, query, body }));
    if (!(answer instanceof Accepted)) return reply.send(answer);
    return reply.code(202).header('location', `http://${headers.host}${PATH_PREFIX}${answer.path}`).send();
  } finally {
    rpc.close();
  }
}
