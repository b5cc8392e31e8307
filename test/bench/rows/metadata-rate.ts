import { compareMetadata } from '../metadata/figures.ts';
import type { Row } from '../row.ts';

export default {
  work: 'Metadata through the Java client',
  unit: 'a second',
  better: 'higher',
  target: 1.3,
  measure: () => compareMetadata('ourServer', 'perSecond'),
} satisfies Row;
