import { rmSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Interruptible, type RunningCluster, startEmbedded } from './embedded.ts';
import type { ClusterOptions } from './options.ts';

export type StartOptions = ClusterOptions &
  Interruptible &
  Readonly<{ onWarning?: (warning: string) => void }>;

/** Starts a throw-away cluster in this process, in a fresh folder and on free ports. */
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

  const cluster = await startEmbedded(dir, { ...options, ephemeral: true, randomPorts: true }).catch(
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
