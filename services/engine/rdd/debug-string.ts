import type { Dataset } from '../dataset.ts';

/** Lineage as Spark prints it: newest first, with the number of partitions, and a step to the right at each shuffle. */
export function debugString(last: Dataset): string {
  const lines: string[] = [];
  const shown = new Set<Dataset>();
  const unvisited = [{ dataset: last, depth: 0, endsStage: true }];
  for (let next = unvisited.pop(); next !== undefined; next = unvisited.pop()) {
    const { dataset, depth, endsStage } = next;
    const { id, name, partitionCount, origin, storage } = dataset;
    const margin = endsStage ? `${depth > 0 ? '+-' : ''}(${partitionCount})` : `${depth > 0 ? '  ' : ''} | `;
    const indent = depth > 0 ? ` ${'   '.repeat(depth - 1)}` : '';
    const remark = `${storage ? ', persisted' : ''}${shown.has(dataset) ? ', as above' : ''}`;
    lines.push(`${indent}${margin} ${origin.kind === 'shuffle' ? 'shuffle' : name}[${id}]${remark}`);
    if (shown.has(dataset)) continue;
    shown.add(dataset);
    if (origin.kind === 'shuffle')
      unvisited.push({ dataset: origin.stage.dataset, depth: depth + 1, endsStage: true });
    if (origin.kind !== 'derived') continue;
    for (const parent of origin.parents.toReversed())
      unvisited.push({ dataset: parent, depth, endsStage: false });
  }
  return lines.join('\n');
}
