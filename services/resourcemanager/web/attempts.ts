// Attempts and their containers.
import { formatAddress } from '../../../shared/host/address.ts';
import { present } from '../../../shared/protocol/yarn/exceptions.ts';
import type { ContainerReport } from '../../../shared/protocol/yarn/reports.ts';
import {
  attemptOf,
  formatAttemptId,
  formatContainerId,
  parseAttemptId,
  parseContainerId,
} from '../../../shared/yarn/ids.ts';
import { plainName } from '../../../shared/yarn/names.ts';
import type { Attempt } from '../applications/attempt.ts';
import { applicationIn } from './applications.ts';
import type { Endpoints, Exchange } from './endpoint.ts';
import { NotFoundException } from './failure.ts';
import { unlessEmpty } from './resources.ts';

export const attemptEndpoints: Endpoints = {
  'GET /apps/:app/appattempts': (exchange) => ({
    appAttempts: {
      appAttempt: unlessEmpty(applicationIn(exchange).attempts.map(attemptJson)),
    },
  }),

  async 'GET /apps/:app/appattempts/:attempt'(exchange) {
    const { id, key } = attemptIn(exchange);
    const answer = await exchange.rpc.call('getApplicationAttemptReport', { attemptId: id });
    const report = present(answer.report, 'an attempt report');
    const appAttempt = {
      appAttemptId: key,
      appAttemptState: plainName(report.state),
      amContainerId: report.amContainerId && formatContainerId(report.amContainerId),
      host: report.host,
      rpcPort: report.rpcPort,
      trackingUrl: report.trackingUrl,
      originalTrackingUrl: report.originalTrackingUrl,
      diagnosticsInfo: report.diagnostics,
      startedTime: report.startTimeMs,
      finishedTime: report.finishTimeMs,
    };
    return { appAttempt };
  },

  async 'GET /apps/:app/appattempts/:attempt/containers'(exchange) {
    const { containers } = await exchange.rpc.call('getContainers', { attemptId: attemptIn(exchange).id });
    return { container: unlessEmpty(containers.map((report) => containerJson(exchange, report))) };
  },

  async 'GET /apps/:app/appattempts/:attempt/containers/:container'(exchange) {
    const containerId = parseContainerId(exchange.part('container'));
    if (formatAttemptId(attemptOf(containerId)) !== attemptIn(exchange).key) {
      throw NotFoundException(`container with id: ${exchange.part('container')} not found`);
    }
    const { report } = await exchange.rpc.call('getContainerReport', { containerId });
    return { container: containerJson(exchange, present(report, 'a container report')) };
  },
};

function attemptIn(exchange: Exchange): Attempt {
  const attempt = exchange.manager.applications.getAttempt(parseAttemptId(exchange.part('attempt')));
  if (attempt.application === applicationIn(exchange)) return attempt;
  throw NotFoundException(`app attempt with id: ${attempt.key} not found`);
}

function attemptJson(attempt: Attempt): object {
  const { id, key, state, masterContainer, application } = attempt;
  return {
    id: id.attemptId,
    appAttemptId: key,
    appAttemptState: state,
    startTime: attempt.startedWallMs,
    finishedTime: attempt.finishedWallMs,
    containerId: masterContainer?.key ?? '',
    nodeId: masterContainer ? formatAddress(masterContainer.nodeId) : '',
    nodeHttpAddress: masterContainer?.nodeHttpAddress ?? '',
    blacklistedNodes: attempt.isOver ? '' : [...(application.claimant?.blacklist ?? [])].join(','),
  };
}

function containerJson({ manager }: Exchange, report: ContainerReport): object {
  const nodeId = formatAddress(present(report.nodeId, 'a node id'));
  return {
    containerId: formatContainerId(present(report.containerId, 'a container id')),
    containerState: plainName(report.state),
    containerExitStatus: report.exitStatus,
    allocatedMB: report.resource?.memoryMb,
    allocatedVCores: report.resource?.vcores,
    priority: report.priority?.priority,
    startedTime: report.creationTimeMs,
    finishedTime: report.finishTimeMs,
    elapsedTime: manager.context.host.clock.wallMs() - report.creationTimeMs,
    assignedNodeId: nodeId,
    nodeId,
    nodeHttpAddress: report.nodeHttpAddress,
  };
}
