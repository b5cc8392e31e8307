import { Configuration } from '../../../shared/config/configuration.ts';
import {
  type ClusterLocator,
  currentUser,
  findClientConfig,
} from '../../../shared/config/edge/client-config.ts';
import { createRealHost } from '../../../shared/host/real/index.ts';
import type { Program } from './environment.ts';

export async function runInThisProcess(
  run: Program,
  args: readonly string[],
  locator: ClusterLocator,
): Promise<number> {
  return run(args, {
    host: createRealHost(),
    user: currentUser(),
    config: locator.hadoopConf === undefined ? new Configuration() : await findClientConfig(locator),
    defaultClusterConfig: () => findClientConfig(locator),
    stdin: () => process.stdin,
    stdout: process.stdout,
    stderr: process.stderr,
  });
}
