import type { Ask } from './ask.ts';
import type { PoolNode } from './partition.ts';

/** How long an ask holds out for a preferred host before it takes a preferred rack, and any node. */
export type LocalityDelays = Readonly<{ rackMs: number; anywhereMs: number }>;

export type Placement =
  | Readonly<{ kind: 'found'; node: PoolNode }>
  | Readonly<{ kind: 'holding-out'; untilMs: number }>
  | Readonly<{ kind: 'no-room' }>;

/** Delay scheduling: takes the closest node that the time waited so far allows. */
export function place(ask: Ask, delays: LocalityDelays, nowMs: number): Placement {
  const onHost = ask.findPreferred('host');
  if (onHost !== undefined) return foundCloseBy(ask, onHost);

  const onRack = ask.findPreferred('rack');
  const node = onRack ?? (ask.acceptsAnyNode ? ask.findAnywhere() : undefined);
  if (node === undefined) return { kind: 'no-room' };

  ask.holdingOutSinceMs ??= nowMs;
  const anywhereAtMs = ask.acceptsAnyNode
    ? ask.holdingOutSinceMs + delays.anywhereMs
    : Number.POSITIVE_INFINITY;
  const rackAtMs = onRack === undefined ? Number.POSITIVE_INFINITY : ask.holdingOutSinceMs + delays.rackMs;
  if (nowMs >= anywhereAtMs) return { kind: 'found', node };
  if (nowMs >= rackAtMs) return foundCloseBy(ask, node);
  return { kind: 'holding-out', untilMs: Math.min(anywhereAtMs, rackAtMs) };
}

/** Waiting paid off, so the ask's next container waits afresh. */
function foundCloseBy(ask: Ask, node: PoolNode): Placement {
  ask.holdingOutSinceMs = undefined;
  return { kind: 'found', node };
}
