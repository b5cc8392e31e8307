import { webLinks } from '../engine/inputs.ts';
import { jobRow } from '../engine/job-row.ts';
import { numbersByKey } from '../engine/outputs.ts';

const ITERATIONS = 3;

export default jobRow({
  title: `PageRank in ${ITERATIONS} rounds`,
  example: 'page-rank',
  inputs: webLinks,
  args: (input, output) => [`${input}/links`, `${ITERATIONS}`, output],
  output: numbersByKey,
});
