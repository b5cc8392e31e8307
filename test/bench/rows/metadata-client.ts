import { compareMetadata } from '../metadata/figures.ts';
import type { Row } from '../row.ts';

export default {
  work: 'Metadata through our client, against the Java client',
  unit: 'a second',
  better: 'higher',
  target: 3,
  measure: () => compareMetadata('ourClientAndServer', 'perSecond'),
} satisfies Row;
