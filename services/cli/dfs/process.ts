import { Configuration } from '../../../shared/config/configuration.ts';
import {
  type ClusterLocator,
  currentUser,
  findClientConfig,
} from '../../../shared/config/edge/client-config.ts';
import { createRealHost } from '../../../shared/host/real/index.ts';
import { exitOnBrokenPipe } from '../broken-pipe.ts';
import type { Program } from './environment.ts';

export async function runInThisProcess(
  run: Program,
  args: readonly string[],
  locator: ClusterLocator,
): Promise<number> {
  // Hadoop's commands finish their work without a reader, and decide for themselves whether that is a failure.
  process.stdout.off('error', exitOnBrokenPipe);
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
