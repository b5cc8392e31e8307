import { Configuration, ConfigurationError } from '../../shared/config/configuration.ts';
import type { DaemonSetup } from '../../shared/config/daemon.ts';

export type Values = Readonly<Record<string, string>>;

/** Where a running cluster's settings are read again, and kept for its next start. */
export interface SettingsSource {
  /** All settings as they are now written, with `changes` on top. */
  read(changes: Values): Promise<Values>;
  /** Those under `keys` have been taken on, and `running` is the result. */
  keep(keys: RegExp, running: Values, changes: Values): Promise<void>;
}

/** The cluster's side of a daemon's refresh. */
export type SettingsKeeper = Readonly<{
  /** All settings as they are now written, with `changes` on top, which must lie under `keys`. */
  reread(keys: RegExp, changes: Values): Promise<Values>;
  /** The daemon has taken on those of `fresh` that lie under `keys`. */
  keep(keys: RegExp, fresh: Values, changes: Values): Promise<void>;
}>;

/** A running cluster's settings: the first ones, the masters' addresses, and what refreshes have changed. */
export class ClusterSettings {
  readonly keeper: SettingsKeeper = {
    reread: async (keys, changes) => {
      const stranger = Object.keys(changes).find((key) => !keys.test(key));
      if (stranger !== undefined)
        throw new ConfigurationError(`${stranger} can be changed only by a restart`);
      return (await this.source?.read(changes)) ?? { ...this.#config.toRecord(), ...changes };
    },
    keep: async (keys, fresh, changes) => {
      this.#config = new Configuration(replacing(this.#config.toRecord(), keys, fresh));
      await this.source?.keep(keys, this.#config.toRecord(), changes);
    },
  };
  #config: Configuration;
  #addresses: Values = {};

  constructor(
    private readonly first: Configuration,
    private readonly source: SettingsSource | undefined,
  ) {
    this.#config = first;
  }

  get config(): Configuration {
    return this.#config;
  }

  noteAddresses(addresses: Values): void {
    this.#addresses = addresses;
    this.#config = this.#config.with(addresses);
  }

  /** The addresses stay, since clients hold on to them. */
  reset(): void {
    this.#config = this.first.with(this.#addresses);
  }
}

/** The daemon's side. */
export function refreshable(
  config: Configuration,
  keeper: SettingsKeeper,
): Pick<DaemonSetup, 'config' | 'currentSettings' | 'rereadSettings'> {
  let current = config;
  return {
    config,
    currentSettings: () => current,
    async rereadSettings(keys, changes = {}) {
      const fresh = await keeper.reread(keys, changes);
      const refreshed = (): Configuration => new Configuration(replacing(current.toRecord(), keys, fresh));
      const keep = (): Promise<void> => {
        current = refreshed();
        return keeper.keep(keys, fresh, changes);
      };
      return { config: refreshed(), keep };
    },
  };
}

/** `old`, with all that is under `keys` taken from `fresh` instead. */
export function replacing(old: Values, keys: RegExp, fresh: Values): Values {
  return Object.fromEntries([
    ...Object.entries(old).filter(([key]) => !keys.test(key)),
    ...Object.entries(fresh).filter(([key]) => keys.test(key)),
  ]);
}
