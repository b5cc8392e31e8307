import type { ApplicationReport } from '../../../shared/protocol/yarn/reports.ts';
import { parseApplicationId } from '../../../shared/yarn/ids.ts';
import { WAITING } from '../../../shared/yarn/waiting.ts';
import { asksForHelp } from '../admin/tool.ts';
import { EXIT_FAILURE } from './arguments.ts';
import { yarnProgram } from './tool.ts';

const USAGE =
  'Usage: minidoop yarn explain APPLICATION_ID\nSays why the application waits, and what to change.';

/** The diagnostics that a ResourceManager shows to someone who may not view the application. */
const WITHHELD = 'N/A';

export const explain = yarnProgram(async ({ yarn, output, fail, user }, args) => {
  const [id, ...rest] = args;
  if (id === undefined || rest.length > 0) return fail(EXIT_FAILURE, USAGE);
  if (asksForHelp(args)) {
    output.print(USAGE);
    return 0;
  }
  const report = await (await yarn()).report(parseApplicationId(id));
  if (report.diagnostics === WITHHELD)
    return fail(
      EXIT_FAILURE,
      `User ${user} may not view ${id}. Ask as ${report.user}, or as an administrator.`,
    );
  output.print(sentenceFor(report));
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
