import { type Configuration, ConfigurationError, setting } from '../../../shared/config/configuration.ts';
import type { Parser } from '../../../shared/config/values.ts';
import { asError } from '../../../shared/util/errors.ts';
import { NO_LABEL } from '../scheduler/partition.ts';
import { namesBetween, PREFIX } from './settings.ts';

export const LABELS = 'accessible-node-labels';

/** The keys of one queue: under its own path or, if it is made on demand, under its parent's templates. */
export class QueueKeys {
  /** The first of `sources` that has a key decides. */
  constructor(
    private readonly config: Configuration,
    readonly path: string,
    private readonly sources: readonly string[] = [path],
  ) {}

  get<T>(key: string, parse: Parser<T>): T | undefined {
    try {
      const values = this.sources.map((source) =>
        this.config.get(setting(`${PREFIX}.${source}.${key}`, parse)),
      );
      return values.find((value) => value !== undefined);
    } catch (error) {
      throw new ConfigurationError(`Queue ${this.path}: ${asError(error).message}`);
    }
  }

  /** Each NAME for which there is a key `group.NAME.key`. */
  namesIn(group: string, key: string): string[] {
    return this.sources.flatMap((source) => {
      const start = `${PREFIX}.${source}.${group}.`;
      return namesBetween(this.config.keysUnder(start), start, `.${key}`);
    });
  }

  fullKey(key: string): string {
    return `${PREFIX}.${this.sources[0]}.${key}`;
  }

  invalid(key: string, reason: string): ConfigurationError {
    return new ConfigurationError(`Queue ${this.path}: ${this.fullKey(key)} ${reason}`);
  }
}

/** The form of a key that applies to the nodes with this label. */
export function labelled(label: string, key: string): string {
  return label === NO_LABEL ? key : `${LABELS}.${label}.${key}`;
}
