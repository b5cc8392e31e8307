export type Values = Readonly<Record<string, string>>;

/** Where a running cluster's settings are read again, and kept for its next start. */
export interface SettingsSource {
  /** All settings as they are now written, with `changes` on top. */
  read(changes: Values): Promise<Values>;
  /** Those under `keys` have been taken on, and `running` is the result. */
  keep(keys: RegExp, running: Values, changes: Values): Promise<void>;
}

/** `old`, with all that is under `keys` taken from `fresh` instead. */
export function replacing(old: Values, keys: RegExp, fresh: Values): Values {
  return Object.fromEntries([
    ...Object.entries(old).filter(([key]) => !keys.test(key)),
    ...Object.entries(fresh).filter(([key]) => keys.test(key)),
  ]);
}
