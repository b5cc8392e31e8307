import type { NodeLabel } from '../protocol/yarn/labels.ts';

const LABEL = /^([^()]*)(?:\(\s*(?:exclusive\s*=\s*(true|false)\s*)?\))?$/;

/** `gpu`, or `spot(exclusive=false)`. Undefined if it is neither. */
export function parseLabel(text: string): NodeLabel | undefined {
  const [, name, exclusive] = LABEL.exec(text.trim()) ?? [];
  return name === undefined ? undefined : { name: name.trim(), isExclusive: exclusive !== 'false' };
}
