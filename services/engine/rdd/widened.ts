/** `[word, 1] as const` has the value type `1`, but a sum of such values is any number. So too, `[x]` starts a list. */
export type Widened<T> = T extends number
  ? number
  : T extends string
    ? string
    : T extends bigint
      ? bigint
      : T extends boolean
        ? boolean
        : T extends [infer Item]
          ? Widened<Item>[]
          : T extends readonly unknown[] | Record<string, unknown>
            ? { [K in keyof T]: Widened<T[K]> }
            : T;
