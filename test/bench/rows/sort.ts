import { teraRows } from '../engine/inputs.ts';
import { jobRow } from '../engine/job-row.ts';
import { sortedParts } from '../engine/outputs.ts';

export default jobRow({
  title: 'Sort',
  example: 'tera-sort',
  inputs: teraRows,
  args: (input, output) => [`${input}/rows`, output],
  output: sortedParts,
});
