import { z } from 'zod';
import { nodeControls } from '../node-controls.ts';
import type { Administered } from './administered.ts';
import * as answers from './answers.ts';
import type { Api } from './api.ts';

const params = z.object({ name: z.string().describe('Such as dn2 or nm2: either stands for both') });
const nodeList = z.array(answers.node);

export function nodeRoutes(api: Api, { cluster }: Administered): void {
  const { nodes, addNode, decommissionNode, recommissionNode, removeNode } = nodeControls(cluster);

  api.get(
    '/api/v1/nodes',
    { schema: { operationId: 'listNodes', summary: 'Every daemon', response: { 200: nodeList } } },
    () => nodes(),
  );

  api.post(
    '/api/v1/nodes',
    {
      schema: {
        operationId: 'addNode',
        summary: 'Adds a worker, and answers with its two daemons once they have joined',
        body: z.strictObject({ rack: z.string().optional() }).nullish(),
        response: { 201: nodeList },
      },
    },
    async ({ body }, reply) => reply.code(201).send(await addNode({ ...body })),
  );

  api.post(
    '/api/v1/nodes/:name/decommission',
    {
      schema: {
        operationId: 'decommissionNode',
        summary: "Begins to move a worker's blocks away, and lets its containers finish",
        params,
        body: z.strictObject({ graceSeconds: z.int().min(0).optional() }).nullish(),
        response: { 202: nodeList },
      },
    },
    async ({ params, body }, reply) =>
      reply.code(202).send(await decommissionNode(params.name, { ...body }).then(nodes)),
  );

  api.post(
    '/api/v1/nodes/:name/recommission',
    {
      schema: {
        operationId: 'recommissionNode',
        summary: 'Takes a worker back into service',
        params,
        response: { 200: nodeList },
      },
    },
    ({ params }) => recommissionNode(params.name).then(nodes),
  );

  api.delete(
    '/api/v1/nodes/:name',
    {
      schema: {
        operationId: 'removeNode',
        summary: 'Removes a decommissioned worker. Its folders stay on disk.',
        params,
        response: { 200: nodeList },
      },
    },
    ({ params }) => removeNode(params.name).then(nodes),
  );
}
