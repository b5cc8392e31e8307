// The one definition of a scenario. Its types, its error messages and its JSON Schema all come from here.
import { z } from 'zod';
import { count, faultSchema, milliseconds, text } from '../../cluster/faults/fault.ts';
import { MAX_NODES } from '../../cluster/topology.ts';
import { raceSchema } from '../race/race.ts';
import { duration, jobFields, name, path, settings, size, user } from './fields.ts';

const background = name.optional().describe('Goes on to the next step at once. `finish` takes this name.');
const hold = name.optional().describe('Stops halfway, until `finish` names it');

const writing = {
  path,
  size: size.optional(),
  user,
  background,
  hold,
  writerDies: z.boolean().optional().describe('Flushes all bytes, and leaves the file open'),
};

const within = duration.optional().describe('Tries again until this much time has passed');

const expectation = z.union(
  [
    z.strictObject({ readable: path, within }),
    z.strictObject({ writable: path, within }),
    z.strictObject({ missing: path, within }),
    z.strictObject({ closed: path, within }),
    z.strictObject({ open: path, within }),
    z.strictObject({ replicas: z.int().min(0), of: path, within }),
    z.strictObject({ racks: z.int().min(0), of: path, within }),
    z.strictObject({ down: text, within }),
    z.strictObject({
      job: name,
      attempts: count.optional(),
      lostExecutors: z.boolean().optional(),
      recomputed: z.boolean().optional(),
      within,
    }),
  ],
  'expected exactly one of readable, writable, missing, closed, open, replicas, racks, down and job',
);

/** What clients do, and so what can be meant to fail. */
const operations = {
  write: z.strictObject({ ...writing, replication: count.optional() }),
  append: z.strictObject(writing),
  read: z.strictObject({ path, user }),
  rename: z.strictObject({ from: path, to: path, user }),
  delete: z.strictObject({ path, user }),
  job: z.strictObject({ ...jobFields, background, hold }),
  flood: z.strictObject({
    call: z.enum(['getFileInfo', 'mkdirs']).default('getFileInfo'),
    path: path.default('/tmp/flood'),
    calls: count.max(1_000_000),
    atOnce: count.max(10_000).default(100),
    user,
    background,
  }),
};

const controls = {
  fault: faultSchema,
  clear: z.literal('faults'),
  clock: z.strictObject({ advance: milliseconds }),
  wait: duration,
  finish: name,
  expect: expectation,
  race: raceSchema,
};

const timeout = duration.optional();
const fails = z
  .union([z.literal(true), text], 'expected true, or a part of the error')
  .optional()
  .describe('The step must fail, with this text in its error');

type Schemas = typeof operations & typeof controls;
export type Actions = { [Kind in keyof Schemas]: z.output<Schemas[Kind]> };
export type Expectation = Actions['expect'];

/** Plain data, with durations in milliseconds and sizes in bytes. Written out as YAML, it reads back the same. */
export type Step = { [Kind in keyof Actions]: Pick<Actions, Kind> }[keyof Actions] &
  Readonly<{ timeout?: number; fails?: true | string }>;

const KINDS = Object.keys({ ...operations, ...controls }) as (keyof Actions)[];

const step = z.union(
  [
    ...Object.entries(operations).map(([kind, action]) => z.strictObject({ [kind]: action, timeout, fails })),
    ...Object.entries(controls).map(([kind, action]) => z.strictObject({ [kind]: action, timeout })),
  ],
  `expected exactly one of ${KINDS.join(', ')}. Only those up to flood take "fails".`,
) as z.ZodType as z.ZodType<Step>;

export const scenarioSchema = z.strictObject({
  name: text.optional(),
  cluster: z
    .strictObject({
      nodes: count.max(MAX_NODES).default(4),
      racks: count.max(MAX_NODES).default(2),
      set: settings.default({}),
    })
    .prefault({}),
  steps: z.array(step).min(1),
});

export type Scenario = z.output<typeof scenarioSchema>;

export function jsonSchema(): object {
  return z.toJSONSchema(scenarioSchema, { io: 'input', target: 'draft-7', reused: 'ref' });
}

export type Action = {
  [Kind in keyof Actions]: Readonly<{ kind: Kind; args: Actions[Kind] }>;
}[keyof Actions];

export function actionOf(step: Step): Action {
  const [kind, args] = Object.entries(step).find(([key]) => key in operations || key in controls) ?? [];
  return { kind, args } as Action;
}

/** The names under which a step goes on beside the later ones. */
export function namesOf(step: Step): Readonly<{ background?: string; hold?: string }> {
  const { args } = actionOf(step);
  return typeof args === 'object' && ('background' in args || 'hold' in args) ? args : {};
}
