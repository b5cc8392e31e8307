import { XMLBuilder } from 'fast-xml-parser';
import type { StepSource } from '../../simulator/scenario/parse.ts';
import type { StepReport } from '../../simulator/scenario/runner.ts';

export type Result = Readonly<{
  name: string;
  path: string;
  durationMs: number;
  timeline: readonly string[];
  failure?: string;
}>;

/** XML has no way to write the others. */
const NOT_IN_XML = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

export function timelineEntry(step: StepReport, source: StepSource | undefined): string {
  const times = `${seconds(step.startMs).padStart(9)}s ${`+${seconds(step.durationMs)}s`.padEnd(9)}`;
  const verdict = step.failure === undefined ? 'ok  ' : 'FAIL';
  const note = step.note ? `  # ${step.note.split('\n')[0]}` : '';
  return `${times} ${verdict} ${source?.text}${note}`;
}

/** One test case a scenario. */
export function junitXml(results: readonly Result[]): string {
  const testcase = results.map(({ name, path, durationMs, timeline, failure }) => ({
    '@_name': name,
    '@_classname': path,
    '@_time': seconds(durationMs),
    failure: failure && { '@_message': failure, '#text': failure },
    'system-out': timeline.join('\n'),
  }));
  const testsuite = {
    '@_name': 'minidoop scenarios',
    '@_tests': results.length,
    '@_failures': results.filter(({ failure }) => failure !== undefined).length,
    '@_time': seconds(results.reduce((sum, { durationMs }) => sum + durationMs, 0)),
    testcase,
  };
  const builder = new XMLBuilder({ format: true, ignoreAttributes: false, suppressBooleanAttributes: false });
  const body: string = builder.build({ testsuites: { testsuite } });
  return `<?xml version="1.0" encoding="UTF-8"?>\n${body.replace(NOT_IN_XML, '\ufffd')}`;
}

function seconds(durationMs: number): string {
  return (durationMs / 1000).toFixed(3);
}
