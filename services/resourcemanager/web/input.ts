// What a request says, in its query and its body.
import type { z } from 'zod';
import type { ApplicationState } from '../../../shared/protocol/yarn/reports.ts';
import { asError } from '../../../shared/util/errors.ts';
import { APPLICATION_STATES } from '../../../shared/yarn/names.ts';
import type { ApplicationFilter } from '../application-filter.ts';
import { BadRequestException } from './failure.ts';

export function parseBody<T>(schema: z.ZodType<T>, body: string): T {
  const { data, error } = schema.safeParse(parseJson(body));
  if (error === undefined) return data;
  const faults = error.issues
    .slice(0, 5)
    .map(({ path, message }) => `${path.join('.') || 'body'}: ${message}`);
  throw BadRequestException(faults.join('; '));
}

function parseJson(body: string): unknown {
  try {
    // This also drops a byte order mark.
    return JSON.parse(body.trim());
  } catch (error) {
    throw BadRequestException(`The body must be JSON: ${asError(error).message}`);
  }
}

/** A list may be given between commas, or by repeating the parameter. */
export function wordsIn(query: URLSearchParams, ...names: string[]): string[] {
  const words = names.flatMap((name) => query.getAll(name)).flatMap((value) => value.split(','));
  return words.map((word) => word.trim()).filter(Boolean);
}

/** Letter case makes no difference. */
export function oneOf<T extends string>(known: readonly T[], word: string, what: string): T {
  const found = known.find((each) => each.toLowerCase() === word.toLowerCase());
  if (found !== undefined) return found;
  throw BadRequestException(`Invalid ${what} ${word} specified. It should be one of [${known.join(', ')}]`);
}

export function statesIn(query: URLSearchParams): ApplicationState[] {
  return wordsIn(query, 'state', 'states').map((word) =>
    oneOf(APPLICATION_STATES, word, 'application-state'),
  );
}

export function filterIn(query: URLSearchParams): ApplicationFilter {
  const [startedFromMs, startedUntilMs] = periodIn(query, 'startedTime');
  const [finishedFromMs, finishedUntilMs] = periodIn(query, 'finishedTime');
  const limit = integerIn(query, 'limit');
  if (limit !== undefined && limit <= 0) throw BadRequestException('limit value must be greater then 0');
  return {
    states: statesIn(query),
    users: query.getAll('user').filter(Boolean),
    queues: query.getAll('queue').filter(Boolean),
    types: wordsIn(query, 'applicationTypes'),
    tags: wordsIn(query, 'applicationTags'),
    name: query.get('name') ?? undefined,
    startedFromMs,
    startedUntilMs,
    finishedFromMs,
    finishedUntilMs,
    limit,
  };
}

function periodIn(query: URLSearchParams, name: string): [fromMs: number, untilMs: number] {
  const fromMs = integerIn(query, `${name}Begin`) ?? 0;
  const untilMs = integerIn(query, `${name}End`) ?? Number.POSITIVE_INFINITY;
  if (fromMs < 0) throw BadRequestException(`${name}Begin must be greater than 0`);
  if (untilMs < fromMs) throw BadRequestException(`${name}End must be greater than ${name}Begin`);
  return [fromMs, untilMs];
}

function integerIn(query: URLSearchParams, name: string): number | undefined {
  const text = query.get(name);
  if (!text) return undefined;
  if (/^[+-]?\d+$/.test(text)) return Number(text);
  throw BadRequestException(`${name} value must be a number!`);
}
