import type { FinalApplicationStatus, Resource } from '../../shared/protocol/yarn/records.ts';
import type { ApplicationState } from '../../shared/protocol/yarn/reports.ts';
import type { Application } from './applications/application.ts';
import type { ClusterNode } from './cluster-node.ts';
import { diagnosticsOf, publicState, queuePath } from './reports.ts';
import type { ResourceManager } from './resource-manager.ts';
import type { Queue } from './scheduler/queue.ts';
import type { Scheduler } from './scheduler/scheduler.ts';

type NodeSummary = Readonly<{
  name: string;
  id: string;
  rack: string;
  state: ClusterNode['state'];
  total: Resource;
  used: Resource;
  containers: number;
}>;

/** Shares are fractions of the whole cluster. */
export type QueueSummary = Readonly<{
  path: string;
  guaranteedShare: number;
  maximumShare: number;
  used: Resource;
  applications: number;
}>;

/** `node` is the NodeManager's name, such as `nm2`. */
type ContainerSummary = Readonly<{ id: string; node: string; isMaster: boolean; started: boolean }>;

export type ApplicationSummary = Readonly<{
  id: string;
  name: string;
  user: string;
  queue: string;
  state: ApplicationState;
  finalStatus: FinalApplicationStatus;
  progress: number;
  diagnostics: string;
  containers: ContainerSummary[];
}>;

/** Plain JSON. */
export type ResourceManagerSummary = Readonly<{
  nodes: NodeSummary[];
  resources: Readonly<{ total: Resource; used: Resource }>;
  queues: QueueSummary[];
  applications: ApplicationSummary[];
}>;

export function summarize({
  context: { scheduler },
  nodes,
  applications,
}: ResourceManager): ResourceManagerSummary {
  return {
    nodes: nodes.all().map(summarizeNode),
    resources: {
      total: scheduler.total,
      used: scheduler.queues.root.accountIn(scheduler.unlabelled).used.resource,
    },
    queues: summarizeQueues(scheduler),
    applications: applications.all().map((application) => summarizeApplication(application, scheduler)),
  };
}

function summarizeNode({ name, id, rack, state, capability, used }: ClusterNode): NodeSummary {
  return { name, id, rack, state, total: capability, used: used.resource, containers: used.containers };
}

export function summarizeQueues(scheduler: Scheduler): QueueSummary[] {
  return scheduler.queues.root.subtree().map((queue) => summarizeQueue(queue, scheduler));
}

function summarizeQueue(queue: Queue, { policy, unlabelled }: Scheduler): QueueSummary {
  const account = queue.accountIn(unlabelled);
  const { guaranteedShare, maximumShare } = policy.standing(account);
  return {
    path: queue.path,
    guaranteedShare,
    maximumShare,
    used: account.used.resource,
    applications: queue.applications,
  };
}

export function summarizeApplication(application: Application, scheduler: Scheduler): ApplicationSummary {
  const { key, submission, finalStatus, attempt } = application;
  return {
    id: key,
    name: submission.spec.applicationName,
    user: submission.user,
    queue: queuePath(application),
    state: publicState(application),
    finalStatus,
    progress: attempt?.progress ?? 0,
    diagnostics: diagnosticsOf(application, scheduler),
    containers: [...(attempt?.containers ?? [])].map((container) => ({
      id: container.key,
      node: container.node.name,
      isMaster: container.isMaster,
      started: container.state === 'running',
    })),
  };
}
