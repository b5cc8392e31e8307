// The rules that pick a queue for an application, in both of Hadoop's formats.
import { type Configuration, setting } from '../../../shared/config/configuration.ts';
import { flag, list, oneOf, type Parser } from '../../../shared/config/values.ts';
import { asError } from '../../../shared/util/errors.ts';
import type { Applicant } from '../scheduler/policy.ts';
import { PREFIX } from './settings.ts';

/** A target is a queue's name or path, any part of which may be a variable such as `%user`. */
export type Action =
  | Readonly<{ kind: 'place'; target: string; create: boolean; fallback: 'skip' | 'reject' | 'placeDefault' }>
  | Readonly<{ kind: 'setDefault'; target: string }>
  | Readonly<{ kind: 'reject' }>;

export type Mapping = Readonly<{ matches(applicant: Applicant): boolean; action: Action }>;

export type Mappings = Readonly<{
  /** Each with the key that it came from. */
  rules: readonly (Mapping & Readonly<{ key: string }>)[];
  /** Whether they also apply when the submitter names a queue. */
  override: boolean;
}>;

const TARGETS = {
  specified: '%specified',
  defaultQueue: '%default',
  user: '%user',
  primaryGroup: '%primary_group',
  secondaryGroup: '%secondary_group',
  primaryGroupUser: '%primary_group.%user',
  secondaryGroupUser: '%secondary_group.%user',
  applicationName: '%application',
} as const;

const subject = oneOf('user', 'group', 'application');
const policy = oneOf(
  'reject',
  'custom',
  'setDefaultQueue',
  ...(Object.keys(TARGETS) as (keyof typeof TARGETS)[]),
);

const format = setting(`${PREFIX}.mapping-rule-format`, oneOf('legacy', 'json'), 'legacy');
const override = setting(`${PREFIX}.queue-mappings-override.enable`, flag, 'false');
const SOURCES = {
  legacy: [
    setting(`${PREFIX}.queue-mappings`, (value) => list(value).map(personMapping), ''),
    setting(`${PREFIX}.queue-mappings.app-name`, (value) => list(value).map(nameMapping), ''),
  ],
  json: [setting(`${PREFIX}.mapping-rule-json`, jsonMappings, '{"rules": []}')],
};

export function readMappings(config: Configuration): Mappings {
  const rules = SOURCES[config.get(format)].flatMap((source) =>
    config.get(source).map((rule) => ({ ...rule, key: source.key })),
  );
  return { rules, override: config.get(override) };
}

function personMapping(entry: string): Mapping {
  const [type, name, target, ...excess] = entry.split(':').map((part) => part.trim());
  if ((type !== 'u' && type !== 'g') || !name || !target || excess.length > 0)
    throw new Error(`expected u:USER:QUEUE or g:GROUP:QUEUE, not ${entry}`);
  return legacyMapping(matcher(type === 'u' ? 'user' : 'group', name), target);
}

function nameMapping(entry: string): Mapping {
  const [name, target, ...excess] = entry.split(':').map((part) => part.trim());
  if (!name || !target || excess.length > 0) throw new Error(`expected NAME:QUEUE, not ${entry}`);
  return legacyMapping(matcher('application', name), target);
}

function legacyMapping(matches: Mapping['matches'], target: string): Mapping {
  return { matches, action: { kind: 'place', target, create: true, fallback: 'placeDefault' } };
}

function matcher(type: ReturnType<typeof subject>, name: string): Mapping['matches'] {
  if (type === 'group') {
    if (name === '*') throw new Error("a group can't be matched with *");
    return ({ groups }) => groups.includes(name);
  }
  if (name === '*' || name === `%${type}`) return () => true;
  return ({ user, applicationName }) => name === (type === 'user' ? user : applicationName);
}

function jsonMappings(value: string): Mapping[] {
  const rules: unknown = JSON.parse(value)?.rules;
  if (!Array.isArray(rules)) throw new Error('expected an object with a list of "rules"');
  return rules.map((rule, index) => {
    const field = <T>(name: string, parse: Parser<T>, fallback?: string): T => {
      try {
        const stated = rule?.[name] ?? fallback;
        if (stated === undefined) throw new Error('it is missing');
        return parse(String(stated));
      } catch (error) {
        throw new Error(`"${name}" of rule ${index + 1}: ${asError(error).message}`);
      }
    };
    const type = field('type', subject);
    return { matches: field('matches', (name) => matcher(type, name)), action: jsonAction(field) };
  });
}

function jsonAction(field: <T>(name: string, parse: Parser<T>, fallback?: string) => T): Action {
  const chosen = field('policy', policy);
  if (chosen === 'reject') return { kind: 'reject' };
  if (chosen === 'setDefaultQueue') return { kind: 'setDefault', target: field('value', String) };
  const takesParent = !['custom', 'specified', 'defaultQueue'].includes(chosen);
  const parent = takesParent ? field('parentQueue', String, '') : '';
  const rest = chosen === 'custom' ? field('customPlacement', String) : TARGETS[chosen];
  return {
    kind: 'place',
    target: parent === '' ? rest : `${parent}.${rest}`,
    create: field('create', flag, 'true'),
    fallback: field('fallbackResult', oneOf('skip', 'reject', 'placeDefault'), 'skip'),
  };
}
