import type { FastifyInstance } from 'fastify';
import type { AuditQuery } from '../../namenode/index.ts';
import type { Cluster } from '../cluster.ts';
import type { FaultRequest } from '../faults/fault.ts';
import { faultControls } from './fault-controls.ts';
import type { ClusterStatus } from './status.ts';

export type Administered = Readonly<{ cluster: Cluster; status(): ClusterStatus; stop(): Promise<void> }>;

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

  const controls = faultControls(cluster);
  app.get('/api/v1/faults', () => controls.faults());
  app.post<{ Body: FaultRequest }>('/api/v1/faults', ({ body }) => controls.fault(body).then(status));
  app.delete('/api/v1/faults', () => {
    controls.clearFaults();
    return status();
  });
  app.post<{ Body?: { advance: string } }>('/api/v1/clock', ({ body }) =>
    controls.advanceClock(body?.advance ?? '').then(status),
  );

  // Stopping closes this very connection, so it waits for the reply to leave.
  const afterReply = { onResponse: (): Promise<void> => stop() };
  app.post('/api/v1/shutdown', afterReply, (_request, reply) => reply.code(202).send({ pid: status().pid }));
}
