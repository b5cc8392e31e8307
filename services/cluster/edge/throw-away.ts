import { rmSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Layout } from './layout.ts';
import type { ClusterOptions } from './options.ts';
import { type Interruptible, type RunningCluster, startClusterIn } from './supervisor.ts';

export type StartOptions = ClusterOptions &
  Layout &
  Interruptible &
  Readonly<{ onWarning?: (warning: string) => void }>;

/** Starts a throw-away cluster, in a fresh folder and on free ports. */
export async function startCluster({
  onWarning = warn,
  ...options
}: StartOptions = {}): Promise<RunningCluster> {
  const dir = await mkdtemp(join(tmpdir(), 'minidoop-'));
  const remove = (): void => {
    process.off('exit', remove);
    rmSync(dir, { recursive: true, force: true });
  };
  // For a test that ends its process without calling `stop`. One listener a cluster is no leak.
  process.setMaxListeners(process.getMaxListeners() + 1).on('exit', remove);

  const cluster = await startClusterIn(dir, { ...options, ephemeral: true, randomPorts: true }).catch(
    (error) => {
      remove();
      throw error;
    },
  );
  cluster.stopped.then(remove);
  for (const warning of cluster.warnings) onWarning(warning);
  return cluster;
}

function warn(warning: string): void {
  process.emitWarning(warning, 'minidoop');
}
