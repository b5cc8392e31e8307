import type { Request } from '../../../shared/protocol/protocol.ts';
import { ApplicationClientProtocol } from '../../../shared/protocol/yarn/application-client.ts';
import {
  ContainerNotFoundException,
  present,
  YARNFeatureNotEnabledException,
} from '../../../shared/protocol/yarn/exceptions.ts';
import { type Service, service } from '../../../shared/rpc/service.ts';
import { formatContainerId } from '../../../shared/yarn/ids.ts';
import type { Application } from '../applications/application.ts';
import {
  applicationReport,
  attemptReport,
  containerReport,
  nodeReport,
  publicState,
  queueInfo,
  queuePath,
} from '../reports.ts';
import { maximumSize } from '../requests.ts';
import type { ResourceManager } from '../resource-manager.ts';

type Filter = Request<typeof ApplicationClientProtocol, 'getApplications'>;

const QUEUE_RIGHTS = [
  ['submit', 'QACL_SUBMIT_APPLICATIONS'],
  ['administer', 'QACL_ADMINISTER_QUEUE'],
] as const;

export function clientService({ context, applications, nodes }: ResourceManager): Service {
  const { scheduler, containers, settings } = context;

  return service(ApplicationClientProtocol, {
    getNewApplication: () => ({
      applicationId: applications.newId(),
      maximumCapability: maximumSize(settings),
    }),

    submitApplication(request, { caller }) {
      applications.submit(present(request.context, 'a submission context'), caller.user);
      return {};
    },

    getApplicationReport({ applicationId }, { caller }) {
      const application = applications.get(present(applicationId, 'an application id'));
      return { report: applicationReport(context, application, caller.user) };
    },

    getApplications(filter, { caller }) {
      const found = applications.all().filter((application) => passes(application, filter));
      return {
        applications: found
          .slice(0, filter.limit)
          .map((each) => applicationReport(context, each, caller.user)),
      };
    },

    forceKillApplication({ applicationId, diagnostics }, { caller }) {
      const application = applications.get(present(applicationId, 'an application id'));
      const note = diagnostics?.trim() ? ` with diagnostic message: ${diagnostics.trim()}` : '';
      application.kill(
        `Application ${application.key} was killed by user ${caller.user} at ${caller.ip}${note}`,
      );
      return { isKillCompleted: true };
    },

    getApplicationAttemptReport: ({ attemptId }) => ({
      report: attemptReport(applications.getAttempt(present(attemptId, 'an attempt id'))),
    }),

    getApplicationAttempts: ({ applicationId }) => ({
      attempts: applications.get(present(applicationId, 'an application id')).attempts.map(attemptReport),
    }),

    getContainerReport({ containerId }) {
      const id = present(containerId, 'a container id');
      const container = containers.find(id);
      if (container !== undefined) return { report: containerReport(container) };
      throw ContainerNotFoundException(`Container with id '${formatContainerId(id)}' doesn't exist in RM.`);
    },

    getContainers: ({ attemptId }) => ({
      containers: [...applications.getAttempt(present(attemptId, 'an attempt id')).containers].map(
        containerReport,
      ),
    }),

    getClusterMetrics() {
      const active = scheduler.nodeCount;
      const lost = nodes.all().length - active;
      return {
        metrics: { numNodeManagers: active, numActiveNodeManagers: active, numLostNodeManagers: lost },
      };
    },

    getClusterNodes: ({ states }) => ({
      nodes: nodes
        .all()
        .map(nodeReport)
        .filter(({ state }) => admits(states, [state])),
    }),

    // For a name that picks out no one queue, Hadoop too answers with nothing rather than an error.
    getQueueInfo({ queueName, includeApplications, includeChildQueues, recursive }, { caller }) {
      const [queue, ...namesakes] = scheduler.queues.named(queueName);
      if (queue === undefined || namesakes.length > 0) return {};
      const depth = recursive ? Number.POSITIVE_INFINITY : 1;
      const members = includeApplications
        ? applications.all().filter((each) => !each.isOver && each.queue?.lineage.includes(queue))
        : [];
      return {
        queue: {
          ...queueInfo(scheduler, queue, includeChildQueues ? depth : 0),
          applications: members.map((each) => applicationReport(context, each, caller.user)),
        },
      };
    },

    getQueueUserAcls: (_request, { caller }) => ({
      queues: scheduler.queues.root.subtree().map((queue) => ({
        queueName: queue.path,
        rights: QUEUE_RIGHTS.filter(([access]) =>
          scheduler.policy.permits({ user: caller.user, groups: [] }, access, queue),
        ).map(([, right]) => right),
      })),
    }),

    getResourceTypeInfo: () => ({
      types: [
        { name: 'memory-mb', units: 'Mi', kind: 'COUNTABLE' as const },
        { name: 'vcores', units: '', kind: 'COUNTABLE' as const },
      ],
    }),

    getResourceProfiles: refuseProfiles,
    getResourceProfile: refuseProfiles,
  });
}

/** Hadoop's answer too while profiles are off, as they are by default. Distributed shell expects it. */
function refuseProfiles(): never {
  throw YARNFeatureNotEnabledException('Resource profile is not enabled: minidoop has no resource profiles');
}

function passes(application: Application, filter: Filter): boolean {
  const { user, spec } = application.submission;
  return (
    admits(lowerCase(filter.types), lowerCase([spec.applicationType])) &&
    admits(lowerCase(filter.tags), lowerCase(spec.applicationTags)) &&
    admits(filter.states, [publicState(application)]) &&
    admits(filter.users, [user]) &&
    admits(filter.queues, [queuePath(application), application.queue?.name]) &&
    isBetween(application.submittedWallMs, filter.startedFromMs, filter.startedUntilMs) &&
    isBetween(application.finishedWallMs, filter.finishedFromMs, filter.finishedUntilMs) &&
    (filter.name === undefined || filter.name === spec.applicationName)
  );
}

/** An empty filter admits everything. */
function admits<T>(wanted: readonly T[], actual: readonly T[]): boolean {
  return wanted.length === 0 || actual.some((value) => wanted.includes(value));
}

function lowerCase(words: readonly string[]): string[] {
  return words.map((word) => word.toLowerCase());
}

function isBetween(value: number, least = 0, most = Number.POSITIVE_INFINITY): boolean {
  return value >= least && value <= most;
}
