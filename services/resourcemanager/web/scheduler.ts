import { capacitySchedulerJson } from './capacity-queues.ts';
import type { Endpoints } from './endpoint.ts';

export const schedulerEndpoints: Endpoints = {
  'GET /scheduler': ({ manager: { context } }) => ({
    scheduler: { schedulerInfo: capacitySchedulerJson(context) },
  }),
};
