// What a whole cluster and a daemon by itself both make of their folder.
import { Configuration } from '../../../shared/config/configuration.ts';
import { aggregationSettings } from '../../../shared/yarn/logs/layout.ts';
import { nodeManagerSettings } from '../../nodemanager/settings.ts';
import type { Values } from '../settings.ts';
import type { ClusterFolder } from './folder.ts';
import { logLevel, Machine } from './machine.ts';
import type { Wishes } from './options.ts';
import type { ClusterSpec } from './spec.ts';

/** The user's own settings win over `addresses`. */
export function configurationOf(
  { confDir }: ClusterFolder,
  { set }: ClusterSpec,
  addresses: Values,
): Configuration {
  return new Configuration({
    ...addresses,
    [nodeManagerSettings.confDir.key]: confDir,
    // Spelt out for Hadoop's clients, whose own default is false.
    [aggregationSettings.enabled.key]: 'true',
    ...set,
  });
}

export function machineFor(
  { logDir }: ClusterFolder,
  { ephemeral }: ClusterSpec,
  config: Configuration,
): Machine {
  return new Machine({ logDir, logLevel: config.get(logLevel), durable: !ephemeral });
}

export function ignoredKeysWarning({ ignoredKeys }: Wishes): string[] {
  return listed('Ignored, since they name addresses or local folders', ignoredKeys);
}

export function listed(heading: string, keys: readonly string[]): string[] {
  return keys.length === 0 ? [] : [`${heading}: ${keys.join(', ')}`];
}
