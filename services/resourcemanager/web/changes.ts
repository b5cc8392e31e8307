// The endpoints that change something.
import { z } from 'zod';
import { present } from '../../../shared/protocol/yarn/exceptions.ts';
import { SIGNAL_COMMANDS } from '../../../shared/protocol/yarn/signals.ts';
import { formatApplicationId, parseContainerId } from '../../../shared/yarn/ids.ts';
import { publicState, queuePath } from '../reports.ts';
import { applicationIn, timeoutJson } from './applications.ts';
import { Accepted, type Endpoints } from './endpoint.ts';
import { BadRequestException } from './failure.ts';
import { oneOf, parseBody } from './input.ts';
import { resourceJson } from './resources.ts';
import { int32, parseSubmission } from './submission.ts';

const NewState = z.object({ state: z.string(), diagnostics: z.string().optional() });
const NewQueue = z.object({ queue: z.string() });
const NewPriority = z.object({ priority: int32 });
const NewTimeout = z.object({ timeout: z.object({ type: z.literal('LIFETIME'), expiryTime: z.string() }) });

export const changeEndpoints: Endpoints = {
  async 'POST /apps/new-application'({ rpc }) {
    const { applicationId, maximumCapability } = await rpc.call('getNewApplication', {});
    return {
      'application-id': formatApplicationId(present(applicationId, 'an application id')),
      'maximum-resource-capability': resourceJson(present(maximumCapability, 'the maximum capability')),
    };
  },

  async 'POST /apps'({ rpc, body }) {
    const { id, context } = parseSubmission(body);
    await rpc.call('submitApplication', { context });
    return new Accepted(`/apps/${id}`);
  },

  async 'PUT /apps/:app/state'(exchange) {
    const application = applicationIn(exchange);
    const { state, diagnostics } = parseBody(NewState, exchange.body);
    if (state === publicState(application)) return { state };
    if (state !== 'KILLED') throw BadRequestException("Only 'KILLED' is allowed as a target state.");
    await exchange.rpc.call('forceKillApplication', {
      applicationId: application.submission.id,
      diagnostics,
    });
    return { state: publicState(application) };
  },

  async 'PUT /apps/:app/queue'(exchange) {
    const application = applicationIn(exchange);
    const { queue } = parseBody(NewQueue, exchange.body);
    await exchange.rpc.call('moveApplicationAcrossQueues', {
      applicationId: application.submission.id,
      queue,
    });
    return { queue: queuePath(application) };
  },

  async 'PUT /apps/:app/priority'(exchange) {
    const application = applicationIn(exchange);
    const priority = parseBody(NewPriority, exchange.body);
    await exchange.rpc.call('updateApplicationPriority', {
      applicationId: application.submission.id,
      priority,
    });
    return { priority: application.priority };
  },

  async 'PUT /apps/:app/timeout'(exchange) {
    const application = applicationIn(exchange);
    const { timeout } = parseBody(NewTimeout, exchange.body);
    await exchange.rpc.call('updateApplicationTimeouts', {
      applicationId: application.submission.id,
      timeouts: [{ type: 'APP_TIMEOUT_LIFETIME', expiry: timeout.expiryTime }],
    });
    return { timeout: timeoutJson(exchange, application) };
  },

  async 'POST /containers/:container/signal/:command'({ rpc, part }) {
    const command = oneOf(SIGNAL_COMMANDS, part('command'), 'command');
    await rpc.call('signalToContainer', { containerId: parseContainerId(part('container')), command });
  },
};
