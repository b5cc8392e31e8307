// V8 makes a substring as a view of its source, so one word that is kept can keep a megabyte of input alive.

/** Shorter substrings are copies already. */
const MIN_VIEW_LENGTH = 13;
const MAX_DEPTH = 4;
const MAX_ITEMS = 64;

/** An equal value that keeps no larger string alive. Arrays and objects get equal strings in place. */
export function detached(value: unknown, depth = 0): unknown {
  if (typeof value === 'string') return value.length < MIN_VIEW_LENGTH ? value : copyOf(value);
  if (typeof value === 'object' && value !== null && depth < MAX_DEPTH) detachParts(value, depth + 1);
  return value;
}

function copyOf(text: string): string {
  return [text[0], text.slice(1)].join('');
}

function detachParts(whole: object, depth: number): void {
  if (Array.isArray(whole)) {
    for (let index = Math.min(whole.length, MAX_ITEMS); index-- > 0;)
      detachPart(whole, index, whole[index], depth);
  } else if (whole.constructor === Object) {
    for (const name in whole) detachPart(whole, name, (whole as Record<string, unknown>)[name], depth);
  }
}

function detachPart(whole: object, name: string | number, part: unknown, depth: number): void {
  const copy = detached(part, depth);
  // Unlike an assignment, this leaves a frozen object alone.
  if (typeof copy === 'string' && copy.length >= MIN_VIEW_LENGTH) Reflect.set(whole, name, copy);
}
