import type { ClusterNode } from './cluster-node.ts';
import type { Context } from './context.ts';

/** Tells every ApplicationMaster of the node's new state. */
export function announceNode({ channels }: Context, node: ClusterNode): void {
  for (const channel of channels) channel.announceNode(node);
}

/** Takes a node away from the scheduler, with all that it runs. */
export function withdrawNode(
  { scheduler, containers }: Context,
  node: ClusterNode,
  diagnostics: string,
): void {
  // Ending one container may end others here, which a Set's iterator allows for.
  for (const container of node.containers) containers.revoke(container, diagnostics);
  scheduler.removeNode(node);
}

/** Its containers run on. */
export function updateNode(
  { scheduler, containers, sizes }: Context,
  node: ClusterNode,
  change: Partial<Pick<ClusterNode, 'label' | 'draining' | 'capability'>>,
): void {
  if (!node.isInService) {
    Object.assign(node, change);
    return;
  }
  const grants = [...node.containers].map(({ grant }) => grant);
  scheduler.updateNode(node, change, grants);
  sizes.noteNode(node.capability);
  containers.allocateSoon();
}
