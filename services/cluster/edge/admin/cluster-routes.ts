import { z } from 'zod';
import { EVENT_TYPES } from '../../events.ts';
import { healthOf } from '../../health.ts';
import { type Administered, sendOverview, shutDown } from './administered.ts';
import * as answers from './answers.ts';
import type { Api } from './api.ts';
import { streamEvents } from './event-stream.ts';

const eventTypes = z
  .string()
  .transform((list) => list.split(',').map((type) => type.trim().toLowerCase()))
  .pipe(z.array(z.enum(EVENT_TYPES)))
  .default([...EVENT_TYPES])
  .describe(`Some of ${EVENT_TYPES.join(', ')}, with commas between them`);

export function clusterRoutes(api: Api, served: Administered): void {
  const { cluster, clock, status, reset } = served;

  api.get(
    '/api/v1/cluster',
    {
      schema: {
        operationId: 'getCluster',
        summary: "The status, with the NameNode's and the ResourceManager's view",
        response: { 200: answers.overview },
      },
    },
    (_request, reply) => sendOverview(served, reply.hijack().raw),
  );

  api.get(
    '/api/v1/health',
    {
      schema: {
        operationId: 'getHealth',
        summary: 'Whether every daemon is up and in touch, and HDFS is out of safe mode and misses no block',
        response: { 200: answers.health, 503: answers.health },
      },
    },
    async (_request, reply) => {
      const health = await healthOf(cluster);
      return reply.code(health.healthy ? 200 : 503).send(health);
    },
  );

  api.get(
    '/metrics',
    {
      schema: {
        operationId: 'getMetrics',
        summary: 'Metrics for Prometheus',
        response: { 200: answers.text('text/plain', "Prometheus's text format") },
      },
    },
    async (_request, reply) => {
      const registry = await (await import('./metrics.ts')).measure(cluster);
      return reply.type(registry.contentType).send(await registry.metrics());
    },
  );

  api.get(
    '/api/v1/events',
    {
      exposeHeadRoute: false,
      schema: {
        operationId: 'watchEvents',
        summary: 'What happens from now on',
        querystring: z.strictObject({ types: eventTypes }),
        response: {
          200: answers.text('text/event-stream', 'Server-sent events, each with JSON as its data'),
        },
      },
    },
    ({ query }, reply) => {
      const stream = streamEvents(cluster.events, query.types, clock);
      reply.type('text/event-stream').header('cache-control', 'no-store');
      // The schema describes the text on the wire.
      reply.send(stream as never);
    },
  );

  api.post(
    '/api/v1/reset',
    {
      schema: {
        operationId: 'reset',
        summary: 'Empties a throw-away cluster',
        response: { 200: answers.status },
      },
    },
    () => reset().then(status),
  );

  api.post(
    '/api/v1/shutdown',
    {
      schema: {
        operationId: 'shutDown',
        summary: 'Stops the cluster',
        response: { 202: z.object({ pid: z.int() }) },
      },
    },
    (_request, reply) => shutDown(served, reply.hijack().raw),
  );
}
