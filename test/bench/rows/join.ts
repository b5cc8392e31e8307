import { sales } from '../engine/inputs.ts';
import { jobRow } from '../engine/job-row.ts';
import { printedText } from '../engine/outputs.ts';

export default jobRow({
  title: 'Join',
  example: 'skewed-join',
  inputs: sales,
  args: (input) => [`${input}/orders`, `${input}/customers`],
  output: printedText,
});
