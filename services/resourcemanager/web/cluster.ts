// What the cluster is, and its totals.

import type { Applications } from '../applications/applications.ts';
import { pendingIn } from '../queue-reports.ts';
import { countNodes } from '../reports.ts';
import { minus, NO_RESOURCES, plus } from '../scheduler/resources.ts';
import type { Endpoints, Exchange } from './endpoint.ts';
import { resourceJson } from './resources.ts';

/** The release whose behaviour is followed. Clients choose their features by it. */
const HADOOP_VERSION = '3.5.0';

export const clusterEndpoints: Endpoints = { 'GET ': info, 'GET /info': info, 'GET /metrics': metrics };

function info({ manager: { context } }: Exchange): object {
  const build = `${HADOOP_VERSION} from minidoop`;
  return {
    clusterInfo: {
      id: context.epoch,
      startedOn: context.epoch,
      state: 'STARTED',
      haState: 'ACTIVE',
      resourceManagerVersion: HADOOP_VERSION,
      resourceManagerBuildVersion: build,
      hadoopVersion: HADOOP_VERSION,
      hadoopBuildVersion: build,
    },
  };
}

/** As in Hadoop, the figures of resources leave labelled nodes out, unless their names say otherwise. */
function metrics({ manager: { context, applications, nodes } }: Exchange): object {
  const { queues, partitions, unlabelled, total } = context.scheduler;
  const account = queues.root.accountIn(unlabelled);
  const { held, used, reserved } = account;
  const available = minus(unlabelled.total, held);
  const pending = pendingIn(account);
  const everywhere = [...partitions.values()].map((partition) => queues.root.accountIn(partition));
  const counts = countNodes(nodes.all());
  return {
    clusterMetrics: {
      ...applicationCounts(applications),
      totalMB: unlabelled.total.memoryMb,
      allocatedMB: held.memoryMb,
      availableMB: available.memoryMb,
      reservedMB: reserved.memoryMb,
      pendingMB: pending.memoryMb,
      totalVirtualCores: unlabelled.total.vcores,
      allocatedVirtualCores: held.vcores,
      availableVirtualCores: available.vcores,
      reservedVirtualCores: reserved.vcores,
      pendingVirtualCores: pending.vcores,
      containersAllocated: used.containers - reserved.containers,
      containersReserved: reserved.containers,
      containersPending: pending.containers,
      totalNodes: nodes.all().length,
      activeNodes: counts.numActiveNodeManagers,
      lostNodes: counts.numLostNodeManagers,
      unhealthyNodes: counts.numUnhealthyNodeManagers,
      decommissioningNodes: counts.numDecommissioningNodeManagers,
      decommissionedNodes: counts.numDecommissionedNodeManagers,
      rebootedNodes: counts.numRebootedNodeManagers,
      shutdownNodes: counts.numShutdownNodeManagers,
      crossPartitionMetricsAvailable: true,
      totalClusterResourcesAcrossPartition: resourceJson(total),
      totalUsedResourcesAcrossPartition: resourceJson(
        everywhere.reduce((sum, each) => plus(sum, each.held), NO_RESOURCES),
      ),
      totalReservedResourcesAcrossPartition: resourceJson(
        everywhere.reduce((sum, each) => plus(sum, each.reserved), NO_RESOURCES),
      ),
      totalAllocatedContainersAcrossPartition: everywhere.reduce(
        (sum, each) => sum + each.used.containers - each.reserved.containers,
        0,
      ),
    },
  };
}

/** Here an application runs from when its ApplicationMaster has a container. */
function applicationCounts(applications: Applications): object {
  const { ended } = applications;
  const live = applications.all().filter(({ isOver }) => !isOver);
  const pending = live.filter(({ attempt }) => attempt?.state === 'SCHEDULED').length;
  return {
    appsSubmitted: [...ended.values()].reduce((sum, count) => sum + count, live.length),
    appsPending: pending,
    appsRunning: live.length - pending,
    appsCompleted: ended.get('FINISHED') ?? 0,
    appsFailed: ended.get('FAILED') ?? 0,
    appsKilled: ended.get('KILLED') ?? 0,
  };
}
