import type { Configuration } from '../../../shared/config/configuration.ts';
import { workerLabels } from '../../../shared/yarn/labels.ts';
import type { ResourceManager } from '../resource-manager.ts';
import { readExclusions } from './exclude-file.ts';

/** Applies what the settings say of nodes. Call it before any registers. */
export async function prepareForNodes(
  { context, nodes }: ResourceManager,
  config: Configuration,
): Promise<void> {
  const { host, labels } = context;
  labels.configure(config.get(workerLabels));
  try {
    nodes.decommissioner.refresh([], await readExclusions(host.disk, config));
  } catch (err) {
    // As in Hadoop. A folder of production settings may name a file that this machine lacks.
    host.log.warn({ err }, 'Could not read the exclude file, so no node is excluded');
  }
}
