import { prose } from '../engine/inputs.ts';
import { jobRow } from '../engine/job-row.ts';
import { sortedParts } from '../engine/outputs.ts';

export default jobRow({
  title: 'Word count',
  example: 'word-count',
  inputs: prose,
  args: (input, output) => [`${input}/text`, output],
  output: sortedParts,
});
