import { ApplicationClientProtocol } from '../../../shared/protocol/yarn/application-client.ts';
import {
  ContainerNotFoundException,
  present,
  YARNFeatureNotEnabledException,
  YarnException,
} from '../../../shared/protocol/yarn/exceptions.ts';
import type { ApplicationAttemptId, ApplicationId } from '../../../shared/protocol/yarn/records.ts';
import { RESOURCE_TYPES } from '../../../shared/protocol/yarn/resource-types.ts';
import { type Service, service } from '../../../shared/rpc/service.ts';
import { formatExpiry, parseExpiry } from '../../../shared/yarn/expiry.ts';
import { applicationOf, attemptOf, formatContainerId } from '../../../shared/yarn/ids.ts';
import { admits, passes } from '../application-filter.ts';
import type { Application } from '../applications/application.ts';
import type { Attempt } from '../applications/attempt.ts';
import type { ClusterNode } from '../cluster-node.ts';
import { queueInfo } from '../queue-reports.ts';
import { applicationReport, attemptReport, containerReport, countNodes, nodeReport } from '../reports.ts';
import type { ResourceManager } from '../resource-manager.ts';
import { NO_LABEL } from '../scheduler/partition.ts';

const QUEUE_RIGHTS = [
  ['submit', 'QACL_SUBMIT_APPLICATIONS'],
  ['administer', 'QACL_ADMINISTER_QUEUE'],
] as const;

export function clientService({ context, applications, nodes }: ResourceManager): Service {
  const { access, scheduler, labels } = context;

  function toView(id: ApplicationId, user: string): Application {
    const application = applications.get(id);
    if (access.mayView(user, application)) return application;
    throw YarnException(`User ${user} does not have privilege to see this application ${application.key}`);
  }

  function attemptToView(id: ApplicationAttemptId, user: string): Attempt {
    toView(applicationOf(id), user);
    return applications.getAttempt(id);
  }

  const labelledNodes = (): ClusterNode[] => nodes.all().filter(({ label }) => label !== NO_LABEL);

  return service(ApplicationClientProtocol, {
    getNewApplication: () => ({
      applicationId: applications.newId(),
      maximumCapability: context.sizes.maximum(),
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
      const found = applications
        .all()
        .filter((application) => passes(application, filter))
        .filter(({ submission }) => filter.scope !== 'OWN' || submission.user === caller.user)
        .filter((application) => filter.scope !== 'VIEWABLE' || access.mayView(caller.user, application));
      return {
        applications: found
          .slice(0, filter.limit)
          .map((each) => applicationReport(context, each, caller.user)),
      };
    },

    forceKillApplication({ applicationId, diagnostics }, { caller }) {
      const application = applications.getToModify(present(applicationId, 'an application id'), caller.user);
      const note = diagnostics?.trim() ? ` with diagnostic message: ${diagnostics.trim()}` : '';
      application.kill(
        `Application ${application.key} was killed by user ${caller.user} at ${caller.ip}${note}`,
      );
      return { isKillCompleted: true };
    },

    moveApplicationAcrossQueues({ applicationId, queue }, { caller }) {
      applications.getToModify(applicationId, caller.user).moveTo(queue, caller.user);
      return {};
    },

    updateApplicationPriority: ({ applicationId, priority }, { caller }) => ({
      priority: {
        priority: applications.getToModify(applicationId, caller.user).setPriority(priority.priority),
      },
    }),

    updateApplicationTimeouts({ applicationId, timeouts: [wanted] }, { caller }) {
      const application = applications.getToModify(applicationId, caller.user);
      if (wanted === undefined) {
        throw YarnException(
          'At least one ApplicationTimeoutType should be configured for updating timeouts.',
        );
      }
      return {
        timeouts: [{ ...wanted, expiry: formatExpiry(application.setExpiry(parseExpiry(wanted.expiry))) }],
      };
    },

    failApplicationAttempt({ attemptId }, { caller }) {
      const id = present(attemptId, 'an attempt id');
      applications.getToModify(applicationOf(id), caller.user);
      applications.getAttempt(id).fail();
      return {};
    },

    signalToContainer(request, { caller }) {
      const container = applications.findContainer(request.containerId);
      if (container === undefined) {
        throw YarnException(`Trying to signal an absent container ${formatContainerId(request.containerId)}`);
      }
      applications.getToModify(applicationOf(container.id), caller.user);
      container.node.send({ signalContainer: request });
      return {};
    },

    getApplicationAttemptReport: ({ attemptId }, { caller }) => ({
      report: attemptReport(attemptToView(present(attemptId, 'an attempt id'), caller.user)),
    }),

    getApplicationAttempts: ({ applicationId }, { caller }) => ({
      attempts: toView(present(applicationId, 'an application id'), caller.user).attempts.map(attemptReport),
    }),

    getContainerReport({ containerId }, { caller }) {
      const id = present(containerId, 'a container id');
      attemptToView(attemptOf(id), caller.user);
      const container = applications.findContainer(id);
      if (container !== undefined) return { report: containerReport(container) };
      throw ContainerNotFoundException(`Container with id '${formatContainerId(id)}' doesn't exist in RM.`);
    },

    getContainers: ({ attemptId }, { caller }) => ({
      containers: [...attemptToView(present(attemptId, 'an attempt id'), caller.user).containers].map(
        containerReport,
      ),
    }),

    getClusterMetrics: () => ({ metrics: countNodes(nodes.all()) }),

    getClusterNodes: ({ states }) => ({
      nodes: nodes
        .all()
        .map(nodeReport)
        .filter(({ state }) => admits(states, [state])),
    }),

    getClusterNodeLabels: () => ({ labels: labels.all() }),

    getNodeToLabels: () => ({
      nodes: labelledNodes().map(({ nodeId, label }) => ({ nodeId, labels: [label] })),
    }),

    getLabelsToNodes(wanted) {
      const labelled = labelledNodes().filter(({ label }) => admits(wanted.labels, [label]));
      return {
        labels: [...new Set(labelled.map(({ label }) => label))].map((label) => ({
          label,
          nodeIds: labelled.filter((node) => node.label === label).map(({ nodeId }) => nodeId),
        })),
      };
    },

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
        rights: QUEUE_RIGHTS.filter(([kind]) =>
          scheduler.policy.permits(access.person(caller.user), kind, queue),
        ).map(([, right]) => right),
      })),
    }),

    getResourceTypeInfo: () => ({ types: RESOURCE_TYPES }),

    getResourceProfiles: refuseProfiles,
    getResourceProfile: refuseProfiles,
  });
}

/** Hadoop's answer too while profiles are off, as they are by default. Distributed shell expects it. */
function refuseProfiles(): never {
  throw YARNFeatureNotEnabledException('Resource profile is not enabled: minidoop has no resource profiles');
}
