import { FairPolicy } from '../fair/policy.ts';
import { capacitySchedulerJson } from './capacity-queues.ts';
import type { Endpoints } from './endpoint.ts';
import { fairSchedulerJson } from './fair-queues.ts';

export const schedulerEndpoints: Endpoints = {
  'GET /scheduler'({ manager: { context } }) {
    const { policy } = context.scheduler;
    const schedulerInfo =
      policy instanceof FairPolicy ? fairSchedulerJson(context, policy) : capacitySchedulerJson(context);
    return { scheduler: { schedulerInfo } };
  },
};
