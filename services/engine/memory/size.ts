// Estimates of what values take on a 64-bit V8 heap. They look at a few items of a large collection.
const SLOT_BYTES = 8;
const NUMBER_BYTES = 16;
const STRING_BYTES = 24;
const ARRAY_BYTES = 48;
const OBJECT_BYTES = 24;
const TABLE_BYTES = 200;
const VIEW_BYTES = 200;
const MAX_DEPTH = 16;
const SAMPLES = 16;
const SMALL_INTEGER_LIMIT = 2 ** 31;

/** A value that is reached twice counts twice. */
export function estimateBytes(value: unknown, depth = 0): number {
  switch (typeof value) {
    case 'string':
      return STRING_BYTES + (seemsWide(value) ? 2 : 1) * value.length;
    case 'number':
      return Number.isInteger(value) && Math.abs(value) < SMALL_INTEGER_LIMIT ? 0 : NUMBER_BYTES;
    case 'bigint':
      return NUMBER_BYTES + SLOT_BYTES;
    case 'object':
      return value === null || depth === MAX_DEPTH ? 0 : objectBytes(value, depth + 1);
    default:
      return 0;
  }
}

/** V8 takes two bytes a character for text that goes beyond Latin-1. */
function seemsWide(text: string): boolean {
  const last = text.length - 1;
  return last >= 0 && (text.charCodeAt(0) | text.charCodeAt(last >> 1) | text.charCodeAt(last)) > 0xff;
}

function objectBytes(object: object, depth: number): number {
  if (Array.isArray(object)) return ARRAY_BYTES + itemBytes(object, object.length, depth);
  if (ArrayBuffer.isView(object)) return VIEW_BYTES + object.byteLength;
  if (object instanceof Map || object instanceof Set) {
    const first: unknown[] = [];
    for (const entry of object) if (first.push(entry) === SAMPLES) break;
    return TABLE_BYTES + 2 * SLOT_BYTES * object.size + itemBytes(first, object.size, depth);
  }
  const values = Object.values(object);
  return OBJECT_BYTES + itemBytes(values, values.length, depth);
}

/** What `count` items like these take, with the slots that hold them. Deeper levels are sampled more thinly. */
function itemBytes(items: readonly unknown[], count: number, depth: number): number {
  if (count === 0) return 0;
  const sampleCount = Math.min(items.length, depth <= 4 ? SAMPLES : 2);
  let sampledBytes = 0;
  for (let sample = 0; sample < sampleCount; sample++) {
    sampledBytes += estimateBytes(items[Math.floor((sample * items.length) / sampleCount)], depth);
  }
  return count * (SLOT_BYTES + Math.ceil(sampledBytes / sampleCount));
}
