import { randomBytes } from 'node:crypto';
import type { Shape } from '../topology.ts';
import type { Origin, Wishes } from './options.ts';

const SPEC_VERSION = 1;

/** What a cluster's folder remembers of it from one start to the next. */
export type ClusterSpec = Shape &
  Readonly<{
    version: number;
    set: Readonly<Record<string, string>>;
    /** Undefined if no file or folder was ever named. */
    origin?: Origin;
    randomPorts: boolean;
    ephemeral: boolean;
    /** In hexadecimal. */
    secret: string;
  }>;

export type Mode = Readonly<{ randomPorts?: boolean; ephemeral?: boolean }>;

/** A user's own file of the same name must not pass for one: it would be overwritten, and `data` beside it too. */
export function parseSpec(json: string): ClusterSpec {
  const spec: Partial<ClusterSpec> | null = JSON.parse(json);
  const version = spec?.version;
  if (typeof version === 'number' && version > SPEC_VERSION) {
    throw new Error(`it was written by a newer minidoop (format ${version}; this one reads ${SPEC_VERSION})`);
  }
  if (version !== SPEC_VERSION || typeof spec?.secret !== 'string') {
    throw new Error('minidoop did not write it. Use an empty --dir.');
  }
  return spec as ClusterSpec;
}

/** What was stored, changed only where something else is asked for, and never in a way that drops data. */
export function nextSpec(stored: ClusterSpec | undefined, wishes: Wishes, mode: Mode): ClusterSpec {
  if (stored && mode.ephemeral) {
    throw new Error('This folder holds a cluster, which --ephemeral would throw away. Use another --dir.');
  }
  if (stored && wishes.nodes !== undefined && wishes.nodes < stored.nodes) {
    throw new Error(
      `This cluster has ${stored.nodes} nodes. With only ${wishes.nodes} it could lose blocks.`,
    );
  }
  return {
    version: SPEC_VERSION,
    nodes: wishes.nodes ?? stored?.nodes ?? 4,
    racks: wishes.racks ?? stored?.racks ?? 2,
    removed: stored?.removed,
    placed: stored?.placed,
    set: withoutEmptyValues({ ...keptSettings(stored, wishes), ...wishes.set }),
    origin: wishes.origin ?? (stored?.origin && overridden(stored.origin, wishes.set)),
    randomPorts: mode.randomPorts ?? stored?.randomPorts ?? false,
    ephemeral: mode.ephemeral ?? false,
    secret: stored?.secret ?? randomBytes(32).toString('hex'),
  };
}

/** A configuration file or folder replaces the old settings, or a key that was taken out of it would live on. */
function keptSettings(stored: ClusterSpec | undefined, { origin }: Wishes): ClusterSpec['set'] {
  return origin || !stored ? {} : stored.set;
}

export function overridden(origin: Origin, set: ClusterSpec['set']): Origin {
  return { ...origin, set: { ...origin.set, ...set } };
}

/** `--set KEY=` brings back the default. */
export function withoutEmptyValues(set: ClusterSpec['set']): ClusterSpec['set'] {
  return Object.fromEntries(Object.entries(set).filter(([, value]) => value !== ''));
}
