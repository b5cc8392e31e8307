/**
 * No value has this type. Where `U | PairHint` is expected, TypeScript infers `[word, 1]` as a tuple and not as
 * an array of strings or numbers, and so for the key and the value too.
 */
export type PairHint = [PairHint, PairHint];

/** Any value. As the bound of an iterable's items, it carries the hint on into an inner `items.map(...)`. */
// biome-ignore lint/complexity/noBannedTypes: with null and undefined, this is `unknown` that keeps the hint.
export type Item = PairHint | {} | null | undefined;
