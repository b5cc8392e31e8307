import { z } from 'zod';
import { clockAdvance, faultSchema } from '../../faults/fault.ts';
import type { Administered } from './administered.ts';
import * as answers from './answers.ts';
import type { Api } from './api.ts';

const response = { 200: answers.status };

export function faultRoutes(api: Api, { cluster, status }: Administered): void {
  api.get(
    '/api/v1/faults',
    {
      schema: {
        operationId: 'listFaults',
        summary: 'The faults that last or still wait',
        response: { 200: z.array(faultSchema) },
      },
    },
    () => cluster.faults.list(),
  );

  api.post(
    '/api/v1/faults',
    {
      schema: {
        operationId: 'injectFault',
        summary: 'Answers once the fault has struck, or awaits its trigger',
        body: faultSchema,
        response,
      },
    },
    ({ body }) => cluster.fault(body).then(status),
  );

  api.delete(
    '/api/v1/faults',
    { schema: { operationId: 'clearFaults', summary: 'Ends the faults. Killed nodes stay dead.', response } },
    () => cluster.faults.clear().then(status),
  );

  api.post(
    '/api/v1/clock',
    {
      schema: {
        operationId: 'advanceClock',
        summary: 'Moves the wall clock: leases, trash and tokens lapse',
        body: z.strictObject({ advance: clockAdvance }),
        response,
      },
    },
    ({ body }) => cluster.faults.advanceClock(body.advance).then(status),
  );
}
