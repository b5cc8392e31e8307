import type { Appliers } from './applier.ts';

export type NodeEdits = {
  setExcluded: { name: string; isExcluded: boolean };
};

export const nodeAppliers: Appliers<NodeEdits> = {
  setExcluded({ excludedNodes }, { name, isExcluded }) {
    if (isExcluded) excludedNodes.put(name);
    else excludedNodes.delete(name);
  },
};
