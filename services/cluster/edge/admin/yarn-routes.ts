import { z } from 'zod';
import { asText } from '../options.ts';
import type { Administered } from './administered.ts';
import * as answers from './answers.ts';
import { type Api, limit, page } from './api.ts';

const queueChange = {
  body: z.strictObject({
    set: z
      .record(z.string(), z.union([z.string(), z.number(), z.boolean()]))
      .optional()
      .describe("Hadoop's keys, on top of the cluster's files. An empty value brings back the default."),
  }),
  response: { 200: z.object({ withoutEffect: z.array(z.string()) }) },
};

const oneApplication = { params: z.object({ id: z.string() }), response: { 200: answers.application } };

export function yarnRoutes(api: Api, { cluster }: Administered): void {
  const yarn = () => cluster.resourceManager.awake();

  api.get(
    '/api/v1/queues',
    {
      schema: {
        operationId: 'getQueues',
        summary: 'The queues, and the settings that made them',
        response: {
          200: z.object({
            scheduler: z.string(),
            queues: z.array(answers.queue),
            set: z.record(z.string(), z.string()),
          }),
        },
      },
    },
    async () => yarn().queues(),
  );

  api.post(
    '/api/v1/queues/validate',
    {
      schema: {
        operationId: 'validateQueues',
        summary: 'Answers as a change would, and makes none',
        ...queueChange,
      },
    },
    async ({ body }) => ({ withoutEffect: await yarn().validateQueues(asText(body.set)) }),
  );

  api.patch(
    '/api/v1/queues',
    {
      schema: {
        operationId: 'changeQueues',
        summary: 'Changes the queues, or nothing if it fails',
        ...queueChange,
      },
    },
    async ({ body }) => ({ withoutEffect: await cluster.refreshQueues(asText(body.set)) }),
  );

  api.get(
    '/api/v1/applications',
    {
      schema: {
        operationId: 'listApplications',
        summary: 'Applications, oldest first',
        querystring: z.strictObject({
          state: answers.applicationState.optional(),
          user: z.string().optional(),
          queue: z.string().optional(),
          after: z.string().optional(),
          limit,
        }),
        response: { 200: page(answers.application, z.string()) },
      },
    },
    async ({ query }) => yarn().listApplications(query),
  );

  api.get(
    '/api/v1/applications/:id',
    {
      schema: {
        operationId: 'getApplication',
        summary: 'One application, with its containers',
        ...oneApplication,
      },
    },
    async ({ params }) => yarn().describeApplication(params.id),
  );

  api.post(
    '/api/v1/applications/:id/kill',
    {
      schema: {
        operationId: 'killApplication',
        summary: 'Kills an application, unless it is over',
        ...oneApplication,
      },
    },
    async ({ params }) => yarn().killApplication(params.id),
  );
}
