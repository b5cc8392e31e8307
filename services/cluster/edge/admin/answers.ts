// The shapes of the admin API's answers. Those with an id are named in the OpenAPI description.
import { z } from 'zod';
import { APPLICATION_STATES } from '../../../../shared/yarn/names.ts';
import { ROLES } from '../../topology.ts';

const count = z.int().min(0);
const epochMs = z.number().describe('Milliseconds since 1970');
const resource = z.object({ memoryMb: z.number(), vcores: z.number() }).meta({ id: 'Resource' });

export const failure = z.object({ message: z.string() }).meta({ id: 'Failure' });
export const health = z
  .object({ healthy: z.boolean(), problems: z.array(z.string()) })
  .meta({ id: 'Health' });

const daemon = z.object({
  name: z.string(),
  role: z.enum(ROLES),
  host: z.string(),
  rack: z.string().optional(),
  state: z.enum(['up', 'down', 'paused']),
  active: z.boolean().optional(),
  pid: count.optional().describe('Absent while a daemon that has a process to itself is down'),
});

export const node = daemon
  .extend({ duty: z.enum(['in-service', 'decommissioning', 'decommissioned']).optional() })
  .meta({ id: 'Node' });

export const status = z
  .object({
    pid: count,
    hdfs: z.string(),
    webhdfs: z.string(),
    yarn: z.string(),
    admin: z.string(),
    confDir: z.string(),
    dir: z.string(),
    nodes: z.array(daemon).readonly(),
  })
  .meta({ id: 'Status' });

const inode = z.object({
  path: z.string(),
  owner: z.string(),
  group: z.string(),
  mode: z.string().describe('In octal'),
  modifiedMs: epochMs,
});

export const entry = z
  .discriminatedUnion('type', [
    inode.extend({ type: z.literal('directory'), children: count }),
    inode.extend({
      type: z.literal('file'),
      sizeBytes: count,
      replication: count,
      blocks: count,
      open: z.boolean(),
    }),
  ])
  .meta({ id: 'Entry' });

const replica = z.object({
  node: z.string(),
  host: z.string(),
  rack: z.string(),
  storageType: z.string(),
  state: z.enum(['good', 'unfinished', 'stale', 'corrupt']),
});

export const block = z
  .object({
    index: count,
    id: count,
    generationStamp: count,
    sizeBytes: count,
    state: z.enum(['underConstruction', 'committed', 'complete']),
    replicas: z.array(replica),
  })
  .meta({ id: 'Block' });

export const auditEvent = z
  .object({
    timeMs: epochMs,
    allowed: z.boolean(),
    user: z.string(),
    ugi: z.string(),
    ip: z.string(),
    cmd: z.string(),
    src: z.string().nullable(),
    dst: z.string().nullable(),
    perm: z.string().nullable(),
    error: z.string().nullable(),
  })
  .meta({ id: 'AuditEvent' });

export const queue = z
  .object({
    path: z.string(),
    guaranteedShare: z.number(),
    maximumShare: z.number(),
    used: resource,
    applications: count,
  })
  .meta({ id: 'Queue', description: 'Shares are fractions of the whole cluster' });

export const applicationState = z.enum(APPLICATION_STATES);

export const application = z
  .object({
    id: z.string(),
    name: z.string(),
    user: z.string(),
    queue: z.string(),
    state: applicationState,
    finalStatus: z.string(),
    progress: z.number(),
    diagnostics: z.string(),
    containers: z.array(
      z.object({ id: z.string(), node: z.string(), isMaster: z.boolean(), started: z.boolean() }),
    ),
  })
  .meta({ id: 'Application' });

const nameNodeView = z.object({
  safeMode: z.boolean(),
  files: count,
  blocks: count,
  underReplicatedBlocks: count,
  missingBlocks: count,
  dataNodes: z.array(
    z.object({
      name: z.string(),
      rack: z.string(),
      live: z.boolean(),
      stale: z.boolean(),
      adminState: z.string(),
      blocks: count,
    }),
  ),
});

const resourceManagerView = z.object({
  nodes: z.array(
    z.object({
      name: z.string(),
      id: z.string(),
      rack: z.string(),
      state: z.string(),
      total: resource,
      used: resource,
      containers: count,
    }),
  ),
  resources: z.object({ total: resource, used: resource }),
  queues: z.array(queue),
  applications: z.array(application),
});

export const overview = status.extend({
  nameNode: nameNodeView.nullable(),
  resourceManager: resourceManagerView.nullable(),
});

/** For an answer that is not JSON. */
export function text(contentType: string, description: string) {
  return { description, content: { [contentType]: { schema: z.string() } } };
}
