// Every fault, as the CLI, the admin API and `cluster.fault()` take it.
import { z } from 'zod';
import { durationMs, type Parser, sizeBytes } from '../../../shared/config/values.ts';
import { asError } from '../../../shared/util/errors.ts';
import { InvalidFaultError } from './invalid-fault.ts';

const MAX_TEXT_LENGTH = 10_000;

export const text = z.string().trim().min(1).max(MAX_TEXT_LENGTH);
export const count = z.int().min(1);

/** A number in the base unit, or text with a unit. */
function quantity(parse: Parser<number>): z.ZodType<number, string | number> {
  return z
    .union([z.number(), text], 'expected a number, with or without a unit')
    .transform((value, context) => {
      try {
        return parse(String(value));
      } catch (error) {
        context.addIssue(asError(error).message);
        return z.NEVER;
      }
    })
    .pipe(z.number().positive().max(Number.MAX_SAFE_INTEGER));
}

export const milliseconds = quantity(durationMs('ms'));
export const bytes = quantity(sizeBytes);

/** A node (`dn2`), a rack (`/rack2`), `active-nn` or `active-rm`, or several with commas between them. */
const target = text;

/** The fault waits until this is about to happen. */
const trigger = z.union(
  [
    z.strictObject({ call: text, nth: count.default(1), path: text.optional() }),
    z.strictObject({ bytes }),
    z.strictObject({ stage: text, nth: count.default(1) }),
  ],
  'expected { call, nth, path }, { bytes } or { stage, nth }',
);
const when = trigger.optional();

export const faultSchema = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.enum(['kill', 'restart', 'pause', 'resume', 'partition', 'disk-full', 'disk-error']),
    target,
    when,
  }),
  z
    .strictObject({
      kind: z.literal('slow'),
      target,
      latency: milliseconds.optional(),
      bandwidth: bytes.optional(),
      when,
    })
    .overwrite((slow) => (slow.latency || slow.bandwidth ? slow : { ...slow, latency: 200 })),
  z.strictObject({ kind: z.literal('safe-mode'), when }),
  z.strictObject({ kind: z.literal('starting'), when }),
  z.strictObject({
    kind: z.literal('corrupt'),
    path: text,
    block: z.int().min(0).default(0),
    replicas: count.default(1),
    when,
  }),
  z
    .strictObject({
      kind: z.literal('rpc'),
      method: text,
      throw: text.optional(),
      delay: milliseconds.optional(),
      dropReply: z.boolean().optional(),
      times: count.optional(),
      path: text.optional(),
      when,
    })
    .refine(
      (rpc) => [rpc.throw, rpc.delay, rpc.dropReply].filter(Boolean).length === 1,
      'an rpc fault needs exactly one of throw, delay and dropReply',
    ),
]);

export const clockAdvance = milliseconds.transform(Math.round);

/** Durations are like `'200ms'` and sizes like `'1m'`. A bare number is in milliseconds or bytes. */
export type FaultRequest = z.input<typeof faultSchema>;
export type Fault = z.output<typeof faultSchema>;
export type FaultOf<Kind extends Fault['kind']> = Extract<Fault, { kind: Kind }>;
export type Trigger = z.output<typeof trigger>;
/** A fault whose trigger fired, but which could not strike. */
export type Misfire = Readonly<{ fault: Fault; failure: string }>;

export function parseFault(request: unknown): Fault {
  return parse(faultSchema, request, 'fault');
}

export function parseClockAdvance(duration: unknown): number {
  return parse(clockAdvance, duration, 'clock advance');
}

function parse<T>(schema: z.ZodType<T>, request: unknown, what: string): T {
  const { success, data, error } = schema.safeParse(request);
  if (success) return data;
  const problems = error.issues.map(({ path, message }) => [...path, message].join(': '));
  throw new InvalidFaultError(`Invalid ${what}: ${problems.join('; ')}`);
}
