import type { FastifyInstance } from 'fastify';
import type { AuditQuery } from '../../namenode/index.ts';
import type { Cluster } from '../cluster.ts';
import { FAULT_KINDS, type Fault, InvalidFaultError } from '../faults.ts';
import type { ClusterStatus } from './status.ts';

export type Administered = Readonly<{ cluster: Cluster; status(): ClusterStatus; stop(): Promise<void> }>;

const faultSchema = {
  type: 'object',
  required: ['kind', 'target'],
  properties: { kind: { enum: FAULT_KINDS }, target: { type: 'string', maxLength: 10_000 } },
};

const auditSchema = {
  type: 'object',
  properties: {
    user: { type: 'string' },
    command: { type: 'string' },
    path: { type: 'string' },
    since: { type: 'number' },
  },
};

export function adminRoutes(app: FastifyInstance, { cluster, status, stop }: Administered): void {
  app.get('/api/v1/cluster', () => ({
    ...status(),
    nameNode: cluster.nameNode.daemon?.summary() ?? null,
    resourceManager: cluster.resourceManager.daemon?.summary() ?? null,
  }));

  app.get<{ Querystring: AuditQuery }>(
    '/api/v1/audit',
    { schema: { querystring: auditSchema } },
    ({ query }) => cluster.audit(query),
  );

  app.post<{ Body: Fault }>('/api/v1/faults', { schema: { body: faultSchema } }, async ({ body }) => {
    await cluster.fault(body).catch((error) => {
      throw error instanceof InvalidFaultError ? Object.assign(error, { statusCode: 400 }) : error;
    });
    return status();
  });

  // Stopping closes this very connection, so it waits for the reply to leave.
  const afterReply = { onResponse: (): Promise<void> => stop() };
  app.post('/api/v1/shutdown', afterReply, (_request, reply) => reply.code(202).send({ pid: status().pid }));
}
