import type { ClusterNode } from './cluster-node.ts';
import type { Context } from './context.ts';

/** Takes a node away from the scheduler, with all that it runs. */
export function withdrawNode(
  { scheduler, containers }: Context,
  node: ClusterNode,
  diagnostics: string,
): void {
  for (const attempt of node.attempts) attempt.nodeLost(node);
  node.attempts.clear();
  // Ending one container may end others here, which a Set's iterator allows for.
  for (const container of node.containers) containers.revoke(container, diagnostics);
  scheduler.removeNode(node);
}

/** Its containers run on. */
export function updateNode(
  { scheduler, containers }: Context,
  node: ClusterNode,
  change: Partial<Pick<ClusterNode, 'label' | 'draining' | 'capability'>>,
): void {
  if (!node.isInService) {
    Object.assign(node, change);
    return;
  }
  const grants = [...node.containers].map(({ grant }) => grant);
  scheduler.updateNode(node, change, grants);
  containers.allocateSoon();
}
