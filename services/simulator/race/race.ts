// A race: clients, jobs and faults on one timeline. Any operation may fail, but none may break a promise.
import { z } from 'zod';
import { count, faultSchema, milliseconds, text } from '../../cluster/faults/fault.ts';
import { duration, jobFields, name, path, size } from '../scenario/fields.ts';

const MAX_EVENTS = 5000;

const at = z
  .union([z.literal(0), duration])
  .describe("From the race's start. A client that is still busy then goes on when it can.");

function event<const Verb extends string, Fields extends z.ZodRawShape>(verbs: Verb[], fields: Fields) {
  return z.strictObject({ at, do: z.literal(verbs), ...fields });
}

const client = name;
const option = z.boolean().optional();

const eventSchema = z.discriminatedUnion('do', [
  event(['mkdirs'], { client, path }),
  event(['delete'], { client, path }),
  event(['stat'], { client, path }),
  event(['list'], { client, path }),
  event(['rename'], { client, path, to: path, overwrite: option }),
  event(['read'], { client, path }),
  event(['recoverLease'], { client, path }),
  event(['setReplication'], { client, path, replication: count }),
  event(['create'], { client, path, replication: count.optional(), overwrite: option }),
  event(['append'], { client, path, newBlock: option }),
  event(['write'], { client, size }),
  event(['hflush', 'hsync', 'close', 'abandon'], { client }),
  event(['job'], jobFields),
  event(['fault'], { fault: faultSchema }),
  event(['powerLoss'], { target: text }),
  event(['advanceClock'], { by: milliseconds }),
  event(['heal'], {}),
]);

const quota = z.strictObject({ names: count.optional(), space: size.optional() });

export const raceSchema = z.strictObject({
  retryFor: z
    .record(name, duration)
    .default({})
    .describe('How long each client repeats a call that gets no answer. Others do not.'),
  quotas: z
    .record(z.string().regex(/^\/[\w-]+$/, 'expected a folder in the root'), quota)
    .default({})
    .describe('These folders are made first'),
  events: z.array(eventSchema).max(MAX_EVENTS),
  thenLose: text.optional().describe('A DataNode that dies for good, once all else has healed'),
});

export type Race = z.output<typeof raceSchema>;
export type RaceEvent = z.output<typeof eventSchema>;
export type EventOf<Verb extends RaceEvent['do']> = Extract<RaceEvent, { do: Verb }>;
export type ClientEvent = Extract<RaceEvent, { client: string }>;
export type FaultEvent = EventOf<'fault' | 'powerLoss' | 'advanceClock' | 'heal'>;

export function isFault(event: RaceEvent): event is FaultEvent {
  return !('client' in event) && event.do !== 'job';
}
