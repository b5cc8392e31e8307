import { z } from 'zod';
import type { Administered } from './administered.ts';
import * as answers from './answers.ts';
import { type Api, limit, page } from './api.ts';

const path = z.string().startsWith('/');

export function hdfsRoutes(api: Api, { cluster }: Administered): void {
  api.get(
    '/api/v1/files',
    {
      schema: {
        operationId: 'listFiles',
        summary: "A folder's entries by name, or one file",
        querystring: z.strictObject({ path: path.default('/'), after: z.string().optional(), limit }),
        response: { 200: page(answers.entry, z.string()) },
      },
    },
    ({ query }) => cluster.nameNode.running().listFiles(query),
  );

  api.get(
    '/api/v1/blocks',
    {
      schema: {
        operationId: 'listBlocks',
        summary: "A file's blocks, and where the NameNode knows their replicas to be",
        querystring: z.strictObject({ path, after: z.coerce.number().int().min(0).optional(), limit }),
        response: { 200: page(answers.block, z.int()) },
      },
    },
    ({ query }) => cluster.nameNode.running().listBlocks(query),
  );

  api.get(
    '/api/v1/audit',
    {
      schema: {
        operationId: 'listAuditEvents',
        summary: 'The latest operations on HDFS, oldest first',
        querystring: z
          .strictObject({
            user: z.string(),
            command: z.string(),
            path: z.string().describe('It matches all beneath it too'),
            since: z.coerce.number().describe('Milliseconds since 1970'),
          })
          .partial(),
        response: { 200: z.array(answers.auditEvent) },
      },
    },
    ({ query }) => cluster.audit(query),
  );
}
