import type { ApplicationReport } from '../../../shared/protocol/yarn/reports.ts';
import { parseApplicationId } from '../../../shared/yarn/ids.ts';
import { WAITING } from '../../../shared/yarn/waiting.ts';
import { asksForHelp } from '../admin/tool.ts';
import { yarnProgram } from './tool.ts';

const USAGE =
  'Usage: minidoop yarn explain APPLICATION_ID\nSays why the application waits, and what to change.';
const EXIT_USAGE = -1;

export const explain = yarnProgram(async ({ yarn, output, fail }, args) => {
  const [id, ...rest] = args;
  if (id === undefined || rest.length > 0) return fail(EXIT_USAGE, USAGE);
  if (asksForHelp(args)) output.print(USAGE);
  else output.print(sentenceFor(await (await yarn()).report(parseApplicationId(id))));
  return 0;
});

function sentenceFor({ state, diagnostics }: ApplicationReport): string {
  const reason = diagnostics.split('\n').find((line) => line.startsWith(WAITING));
  if (reason !== undefined) return reason;
  // Apache Hadoop's ResourceManager has no such sentence, but its own words are here.
  if (diagnostics !== '') return `The application is ${state}: ${diagnostics}`;
  if (state === 'ACCEPTED') return `${WAITING}its ApplicationMaster to register; no limit holds it back.`;
  return `The application is ${state}, and waits for nothing.`;
}
