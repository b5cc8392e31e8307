import { invariant } from '../../../shared/util/errors.ts';
import { CapacityPolicy } from '../capacity/policy.ts';
import type { Context } from '../context.ts';
import { FairPolicy } from '../fair/policy.ts';
import { capacitySchedulerJson } from './capacity-queues.ts';
import type { Endpoints } from './endpoint.ts';
import { fairSchedulerJson } from './fair-queues.ts';

export const schedulerEndpoints: Endpoints = {
  'GET /scheduler': ({ manager }) => ({ scheduler: { schedulerInfo: schedulerJson(manager.context) } }),
};

function schedulerJson(context: Context): object {
  const { policy } = context.scheduler;
  if (policy instanceof FairPolicy) return fairSchedulerJson(context, policy);
  invariant(policy instanceof CapacityPolicy, 'a scheduler has no shape in the REST API');
  return capacitySchedulerJson(context, policy);
}
