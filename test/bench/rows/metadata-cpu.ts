import { compareMetadata } from '../metadata/figures.ts';
import type { Row } from '../row.ts';

export default {
  work: 'Server CPU an operation, Java client',
  unit: 'µs',
  better: 'lower',
  target: 3,
  measure: () => compareMetadata('ourServer', 'serverCpuMicros'),
} satisfies Row;
