import {
  ApplicationAttemptNotFoundException,
  ApplicationNotFoundException,
} from '../../../shared/protocol/yarn/exceptions.ts';
import type { AttemptReport } from '../../../shared/protocol/yarn/reports.ts';
import {
  applicationOf,
  formatApplicationId,
  formatAttemptId,
  formatContainerId,
  parseApplicationId,
  parseAttemptId,
} from '../../../shared/yarn/ids.ts';
import { plainName } from '../../../shared/yarn/names.ts';
import { programOf } from './arguments.ts';
import { printFields, printTable } from './format.ts';
import { reportMissing } from './missing.ts';
import type { YarnContext } from './tool.ts';

const ID = 'Application Attempt ID';

const COLUMNS = { 'ApplicationAttempt-Id': 30, State: 20, 'AM-Container-Id': 35, 'Tracking-URL': 35 };

export const applicationAttempt = programOf({
  name: 'applicationattempt',
  actions: {
    status: { value: ID, allows: [], help: 'Reports on one attempt.', run: status },
    list: { value: 'Application ID', allows: [], help: "Lists an application's attempts.", run: list },
    fail: { value: ID, help: 'Fails the attempt.', run: fail },
  },
  unsupported: ['clusterId'],
  exitCodeWhenIdle: 0,
});

async function list({ yarn, output }: YarnContext, id: string): Promise<void> {
  const reports = await (await yarn()).attempts(parseApplicationId(id));
  const rows = reports.map((report) => Object.values(outlineOf(report)));
  printTable(output, `Total number of application attempts :${reports.length}`, COLUMNS, rows);
}

async function status({ yarn, output }: YarnContext, id: string): Promise<number> {
  try {
    const report = await (await yarn()).attempt(parseAttemptId(id));
    printFields(output, 'Application Attempt Report : ', {
      ...outlineOf(report),
      'RPC Port': report.rpcPort,
      'AM Host': report.host,
      Diagnostics: report.diagnostics,
    });
    return 0;
  } catch (error) {
    return reportMissing(output, error, id, {
      'Application for AppAttempt': ApplicationNotFoundException,
      'Application Attempt': ApplicationAttemptNotFoundException,
    });
  }
}

async function fail({ yarn, output }: YarnContext, text: string): Promise<void> {
  const id = parseAttemptId(text);
  output.print(
    `Failing attempt ${formatAttemptId(id)} of application ${formatApplicationId(applicationOf(id))}`,
  );
  await (await yarn()).failAttempt(id);
}

function outlineOf({
  attemptId,
  state,
  amContainerId,
  trackingUrl,
}: AttemptReport): Record<string, string | undefined> {
  return {
    'ApplicationAttempt-Id': attemptId && formatAttemptId(attemptId),
    State: plainName(state),
    AMContainer: amContainerId ? formatContainerId(amContainerId) : 'N/A',
    'Tracking-URL': trackingUrl,
  };
}
