import {
  type Document,
  type ErrorCode,
  isMap,
  isNode,
  isScalar,
  LineCounter,
  parseDocument,
  stringify,
} from 'yaml';
import type { z } from 'zod';
import { asError } from '../../../shared/util/errors.ts';
import { namesOf, type Scenario, type Step, scenarioSchema } from './scenario.ts';

export class InvalidScenarioError extends Error {
  override readonly name = 'InvalidScenarioError';
}

/** Where a step stands in its file, and how it was written there. */
export type StepSource = Readonly<{ line: number; text: string }>;
export type ScenarioFile = Readonly<{ path: string; scenario: Scenario; sources: readonly StepSource[] }>;

type Place = readonly PropertyKey[];
type Problem = Readonly<{ place: Place; message: string }>;

const MAX_LENGTH = 1024 * 1024;

/** Where the parser speaks to a programmer. */
const SYNTAX_MESSAGES: Partial<Record<ErrorCode, string>> = {
  MULTIPLE_DOCS: 'a file holds one scenario, but another starts here',
  RESOURCE_EXHAUSTION: 'nested too deeply',
};

/** Throws all that is wrong with it, a line each, as `PATH:LINE: ...`. */
export function parseScenario(yaml: string, path: string): ScenarioFile {
  if (yaml.length > MAX_LENGTH)
    throw new InvalidScenarioError(`${path}: a scenario may take up 1 MB at most`);
  const lineCounter = new LineCounter();
  const document = parseDocument(yaml, { lineCounter, prettyErrors: false });
  const lineOf = (place: Place): number => lineCounter.linePos(offsetOf(document, place)).line;
  const refusal = (problems: readonly Problem[]): Error => {
    const lines = problems.map(({ place, message }) => {
      const keys = place.slice(place[0] === 'steps' && place.length > 1 ? 2 : 0).join('.');
      return `${path}:${lineOf(place)}: ${keys && `${keys}: `}${message}`;
    });
    return new InvalidScenarioError(lines.join('\n'));
  };

  const [syntax] = document.errors;
  if (syntax) {
    const message = SYNTAX_MESSAGES[syntax.code] ?? syntax.message;
    throw new InvalidScenarioError(`${path}:${lineCounter.linePos(syntax.pos[0]).line}: ${message}`);
  }
  keepSettingsAsTyped(document);
  const typed = plainData(document, path);
  const { data: scenario, error } = scenarioSchema.safeParse(typed);
  if (error) throw refusal(error.issues.flatMap((issue) => problemsOf(issue, [])));
  const misnamed = nameProblems(scenario.steps);
  if (misnamed.length > 0) throw refusal(misnamed);

  const sources = (typed as { steps: unknown[] }).steps.map((step, index) => {
    return { line: lineOf(['steps', index]), text: onOneLine(step) };
  });
  return { path, scenario, sources };
}

/** Otherwise a umask of 022 would become 22. */
function keepSettingsAsTyped(document: Document): void {
  const set = document.getIn(['cluster', 'set']);
  for (const { value } of isMap(set) ? set.items : []) {
    if (isScalar(value) && typeof value.value === 'number') value.value = value.source;
  }
}

/** Aliases are resolved only here, so this is where an unknown one, or an avalanche of them, is refused. */
function plainData(document: Document, path: string): unknown {
  try {
    return document.toJS();
  } catch (error) {
    throw new InvalidScenarioError(`${path}: ${asError(error).message}`);
  }
}

/** Of the key or item at that place. For one that is absent, of the nearest that would hold it. */
function offsetOf(document: Document, place: Place): number {
  const above = place.slice(0, -1);
  const parent = document.getIn(above, true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => String(key) === place.at(-1))?.key
    : document.getIn(place, true);
  if (isNode(node) && node.range) return node.range[0];
  return place.length > 0 ? offsetOf(document, above) : 0;
}

function problemsOf(issue: z.core.$ZodIssue, above: Place): Problem[] {
  const place = [...above, ...issue.path];
  if (issue.code === 'unrecognized_keys')
    return issue.keys.map((key) => ({ place: [...place, key], message: 'unknown key' }));
  const meant = issue.code === 'invalid_union' ? meantBranch(issue.errors) : undefined;
  return meant?.flatMap((inner) => problemsOf(inner, place)) ?? [{ place, message: issue.message }];
}

/** The one alternative that knows the most of the keys given. */
function meantBranch(branches: readonly z.core.$ZodIssue[][]): z.core.$ZodIssue[] | undefined {
  const strangers = branches.map(
    (issues) =>
      issues.flatMap((issue) =>
        issue.code === 'unrecognized_keys' && issue.path.length === 0 ? issue.keys : [],
      ).length,
  );
  const best = branches.filter((_, index) => strangers[index] === Math.min(...strangers));
  return best.length === 1 ? best[0] : undefined;
}

function nameProblems(steps: readonly Step[]): Problem[] {
  const named = new Map<string, Step>();
  const problemOf = (step: Step): string | undefined => {
    const { background, hold } = namesOf(step);
    const name = background ?? hold;
    if (background && hold) return 'a step takes background or hold, not both';
    if (name && named.has(name)) return `an earlier step is named ${name} too`;
    if (name) named.set(name, step);
    if ('finish' in step && !named.has(step.finish)) return `no earlier step is named ${step.finish}`;
    if ('expect' in step && 'job' in step.expect && !('job' in (named.get(step.expect.job) ?? {})))
      return `no earlier job is named ${step.expect.job}`;
    return undefined;
  };
  return steps.flatMap((step, index) => {
    const message = problemOf(step);
    return message ? [{ place: ['steps', index], message }] : [];
  });
}

function onOneLine(step: unknown): string {
  const flow = stringify(step, { collectionStyle: 'flow', lineWidth: 0 });
  return flow.replace(/\s+/g, ' ').slice('{ '.length, -' } '.length);
}
