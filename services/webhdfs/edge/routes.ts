import { finished, Readable } from 'node:stream';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { Exchange, type WebHdfs } from '../exchange.ts';
import { failureOf } from '../failure.ts';
import { answerJmx, type Bean } from '../jmx.ts';
import { METHODS, type Method, PATH_PREFIX, Reply } from '../operation.ts';

export { dataNodeOperations, nameNodeOperations } from '../operations/index.ts';

export function webHdfsRoutes(app: FastifyInstance, service: WebHdfs): void {
  // A body is a file's content, whatever type it claims to have, so fastify has to leave it alone.
  for (const method of METHODS) app.addHttpMethod(method, { hasBody: false, overrideExisting: true });

  app.setErrorHandler((error, request, reply) => {
    const { status, json } = failureOf(error);
    if (status === 500 && !request.raw.errored) service.host.log.warn({ err: error }, 'request failed');
    // The rest of an upload is not worth waiting for.
    if (!request.raw.complete) reply.header('connection', 'close');
    return reply.code(status).send(json);
  });

  for (const url of [PATH_PREFIX, `${PATH_PREFIX}/*`]) {
    for (const method of METHODS) {
      app.route({ method, url, handler: (request, reply) => serve(service, method, request, reply) });
    }
  }
}

export function jmxRoutes(app: FastifyInstance, beans: () => readonly Bean[]): void {
  app.get('/jmx', (request, reply) => {
    const { status, json } = answerJmx(beans(), new URL(request.url, 'http://localhost').searchParams);
    // Scripts grep for Jackson's layout, as in `"State" : "active"`.
    const text = JSON.stringify(json, null, 2).replace(/^( *"\w+"):/gm, '$1 :');
    return reply.code(status).type('application/json').send(text);
  });
  // Health checks ask for the front page.
  app.get('/', (_request, reply) => reply.redirect('/jmx'));
}

async function serve(
  service: WebHdfs,
  method: Method,
  request: FastifyRequest,
  reply: FastifyReply,
): Promise<FastifyReply> {
  // Destroying the request would take the connection with it, and a failed upload still has to be answered.
  const body = request.raw.iterator({ destroyOnReturn: false });
  const exchange = new Exchange(service, { method, url: request.url, body });
  try {
    return send(reply, await exchange.answer());
  } finally {
    finished(reply.raw, () => exchange.close());
  }
}

function send(reply: FastifyReply, answer: unknown): FastifyReply {
  if (answer === undefined) return reply.send();
  if (!(answer instanceof Reply)) return reply.type('application/json').send(JSON.stringify(answer));
  return reply
    .code(answer.status)
    .headers(answer.headers)
    .send(answer.content && Readable.from(answer.content));
}
