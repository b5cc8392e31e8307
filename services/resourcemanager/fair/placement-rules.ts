// The rules that pick a queue for an application: how they are written, and what they choose.
import { groupMapping } from '../../../shared/config/groups.ts';
import { flag, oneOf } from '../../../shared/config/values.ts';
import type { Applicant } from '../scheduler/policy.ts';
import type { Element } from './elements.ts';

const KINDS = [
  'specified',
  'user',
  'primaryGroup',
  'secondaryGroupExistingQueue',
  'default',
  'reject',
] as const;
type Kind = (typeof KINDS)[number];

export type PlacementRule = Readonly<{
  kind: Kind;
  /** Whether it may choose a queue that is not declared. */
  create: boolean;
  /** For the rule `default`. */
  queue?: string;
  /** Chooses the queue under which this rule looks, in place of the root. */
  parent?: PlacementRule;
}>;

export type KnownQueues = Readonly<{ isDeclared(path: string): boolean; isLeaf(path: string): boolean }>;

export type Placed = Readonly<{ path: string } | { refusal: string }>;

const DEFAULT_QUEUE = 'default';
const NESTING: readonly Kind[] = ['user', 'primaryGroup', 'secondaryGroupExistingQueue'];

export function readPlacementRules(policy: Element): PlacementRule[] | undefined {
  const rules = policy.all('rule').map((element, index) => readRule(element, `placement rule ${index + 1}`));
  if (rules.length === 0) return undefined;
  const last = rules.findIndex(alwaysDecides) + 1;
  if (last === 0) policy.refuse('an application could pass every rule; end with the rule default or reject');
  if (last < rules.length)
    policy.refuse(`rule ${last} decides for every application, so the rules after it are never reached`);
  return rules;
}

/** The rules of a file that has none. */
export function impliedRules({
  create,
  byUser,
}: Readonly<{ create: boolean; byUser: boolean }>): PlacementRule[] {
  return [
    { kind: 'specified', create },
    ...(byUser ? [{ kind: 'user', create } as const] : []),
    { kind: 'default', create: true },
  ];
}

/** The choice of the first rule that makes one. */
export function placeByRules(
  rules: readonly PlacementRule[],
  applicant: Applicant,
  queues: KnownQueues,
): Placed {
  for (const rule of rules) {
    const placed = apply(rule, applicant, queues);
    if (placed !== undefined) return placed;
  }
  return {
    refusal: `to queue ${applicant.queue || DEFAULT_QUEUE}: application rejected by placement rules.`,
  };
}

export function fullPath(name: string): string {
  return name === 'root' || name.startsWith('root.') ? name : `root.${name}`;
}

function readRule(element: Element, place: string, { nested = false } = {}): PlacementRule {
  element.place = place;
  const name =
    element.attribute('name', oneOf(...KINDS, 'nestedUserQueue')) ?? element.refuse('it has no name');
  const kind = name === 'nestedUserQueue' ? 'user' : name;
  if (nested && (name === 'reject' || name === 'nestedUserQueue')) element.refuse(`${name} can't be nested`);

  const inner = nested ? undefined : element.all('rule').at(-1);
  const parent = inner && readRule(inner, `the rule inside ${place}`, { nested: true });
  if (parent === undefined && name === 'nestedUserQueue') element.refuse(`${name} needs a rule inside it`);
  if (parent !== undefined && (!NESTING.includes(kind) || parent.kind === kind)) {
    element.refuse(`${name} can't have the rule ${parent.kind} inside it`);
  }
  return {
    kind,
    parent,
    create: element.attribute('create', flag) ?? true,
    queue: element.attributes.queue?.trim(),
  };
}

function alwaysDecides({ kind, create, parent }: PlacementRule): boolean {
  if (kind === 'reject') return true;
  if (kind === 'specified' || kind === 'secondaryGroupExistingQueue') return false;
  return create && (parent === undefined || alwaysDecides(parent));
}

/** Undefined if the rule passes. */
function apply(rule: PlacementRule, applicant: Applicant, queues: KnownQueues): Placed | undefined {
  const { user, groups, queue } = applicant;
  const [primaryGroup] = groups;
  if (rule.kind === 'primaryGroup' && primaryGroup === undefined) {
    return { refusal: `to the queue of a primary group, but has no group. Give one in ${groupMapping.key}` };
  }
  const above = rule.parent && apply(rule.parent, applicant, queues);
  if (above !== undefined && 'refusal' in above) return above;
  if (rule.parent !== undefined && (above === undefined || queues.isLeaf(above.path))) return undefined;

  const pathOf = (name: string): string => {
    const clean = name.trim().replaceAll('.', '_dot_');
    return above === undefined ? fullPath(clean) : `${above.path}.${clean}`;
  };
  const candidates: Record<Kind, readonly string[]> = {
    specified: queue === '' || queue === DEFAULT_QUEUE ? [] : [fullPath(queue)],
    user: [pathOf(user)],
    primaryGroup: groups.slice(0, 1).map(pathOf),
    secondaryGroupExistingQueue: groups.map(pathOf).filter(queues.isDeclared),
    default: [fullPath(rule.queue || DEFAULT_QUEUE)],
    reject: [],
  };
  const path = candidates[rule.kind].find((path) => rule.create || queues.isDeclared(path));
  return path === undefined ? undefined : { path };
}
