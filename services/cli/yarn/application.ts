import { ApplicationNotFoundException } from '../../../shared/protocol/yarn/exceptions.ts';
import type { ApplicationReport } from '../../../shared/protocol/yarn/reports.ts';
import { formatExpiry } from '../../../shared/yarn/expiry.ts';
import { parseApplicationId } from '../../../shared/yarn/ids.ts';
import { APPLICATION_STATES, applicationIdOf, plainName } from '../../../shared/yarn/names.ts';
import { hasEnded } from '../../../shared/yarn/yarn-client.ts';
import type { Printer } from '../dfs/output.ts';
import { EXIT_FAILURE, type Given, parseInteger, programOf } from './arguments.ts';
import { formatDecimal, formatSet, printFields, printTable } from './format.ts';
import { reportMissing } from './missing.ts';
import type { YarnContext } from './tool.ts';

const ID = 'Application ID';

const COLUMNS = {
  'Application-Id': 30,
  'Application-Name': 20,
  'Application-Type': 20,
  User: 10,
  Queue: 10,
  State: 18,
  'Final-State': 18,
  Progress: 15,
  'Tracking-URL': 35,
};

export const application = programOf({
  name: 'application',
  actions: {
    status: { value: ID, allows: ['appTypes'], help: 'Reports on one application.', run: status },
    list: { help: 'Lists applications: the unfinished ones, unless -appStates is given.', run: list },
    kill: { value: ID, list: true, allows: [], help: 'Kills one or more applications.', run: kill },
    movetoqueue: {
      value: ID,
      needs: ['queue'],
      help: 'Moves the application to -queue.',
      run: (context, id, given) => move(context, id, given.one('queue')),
    },
    updatePriority: {
      value: 'Priority',
      needs: ['appId'],
      help: 'Sets the priority of -appId.',
      run: prioritize,
    },
    updateLifetime: {
      value: 'Timeout',
      needs: ['appId'],
      help: 'Lets -appId run for this many seconds from now.',
      run: setLifetime,
    },
    changeQueue: {
      value: 'Queue Name',
      needs: ['appId'],
      help: 'Moves -appId to this queue.',
      run: (context, queue, given) => move(context, given.one('appId'), queue),
    },
  },
  options: {
    appId: { value: ID, help: 'The application to change.' },
    appStates: { value: 'States', list: true, help: 'With -list: only in these states, or ALL.' },
    appTags: { value: 'Tags', list: true, help: 'With -list: only with one of these tags.' },
    appTypes: { value: 'Types', list: true, help: 'With -list: only of these types.' },
    queue: { value: 'Queue Name', help: 'With -movetoqueue: where to.' },
  },
  unsupported: 'launch start stop save destroy flex upgrade decommission enableFastLaunch clusterId'.split(
    ' ',
  ),
  exitCodeWhenIdle: 0,
});

async function list({ yarn, output }: YarnContext, _value: string, given: Given): Promise<number> {
  const words = given.list('appStates');
  const known = ['ALL', ...APPLICATION_STATES];
  const invalid = words.find((word) => !known.includes(word.toUpperCase()));
  if (invalid !== undefined) {
    output.print(`The application state ${invalid} is invalid.`);
    output.print(`The valid application state can be one of the following: ${known.join(',')}`);
    return EXIT_FAILURE;
  }
  const wanted = words.length > 0 ? words.map(upperCase) : ['SUBMITTED', 'ACCEPTED', 'RUNNING'];
  const states = APPLICATION_STATES.filter((state) => wanted.includes(state) || wanted.includes('ALL'));
  const types = given.list('appTypes').map(upperCase);
  const tags = given.list('appTags');
  const reports = await (await yarn()).list({ types, states, tags });
  const filter = `application-types: ${formatSet(types)}, states: [${states.join(', ')}] and tags: ${formatSet(tags)}`;
  const rows = reports.map((report) => [
    applicationIdOf(report),
    report.name,
    report.applicationType,
    report.user,
    report.queue,
    report.state,
    plainName(report.finalStatus),
    progressOf(report),
    report.originalTrackingUrl,
  ]);
  printTable(output, `Total number of applications (${filter}):${reports.length}`, COLUMNS, rows);
  return 0;
}

async function status({ yarn, output }: YarnContext, id: string): Promise<number> {
  try {
    printReport(output, await (await yarn()).report(parseApplicationId(id)));
    return 0;
  } catch (error) {
    return reportMissing(output, error, id, { Application: ApplicationNotFoundException });
  }
}

function printReport(output: Printer, report: ApplicationReport): void {
  const usage = report.resourceUsage;
  const seconds = (memory = 0, vcores = 0): string =>
    usage ? `${memory} MB-seconds, ${vcores} vcore-seconds` : 'N/A';
  printFields(output, 'Application Report : ', {
    'Application-Id': applicationIdOf(report),
    'Application-Name': report.name,
    'Application-Type': report.applicationType,
    User: report.user,
    Queue: report.queue,
    'Application Priority': report.priority?.priority,
    'Start-Time': report.startTimeMs,
    'Finish-Time': report.finishTimeMs,
    Progress: progressOf(report),
    State: report.state,
    'Final-State': plainName(report.finalStatus),
    'Tracking-URL': report.originalTrackingUrl,
    'RPC Port': report.rpcPort,
    'AM Host': report.host,
    'Aggregate Resource Allocation': seconds(usage?.memorySeconds, usage?.vcoreSeconds),
    'Aggregate Resource Preempted': seconds(usage?.preemptedMemorySeconds, usage?.preemptedVcoreSeconds),
    'Log Aggregation Status': plainName(report.logAggregation) ?? 'N/A',
    Diagnostics: report.diagnostics,
    'Unmanaged Application': report.unmanaged,
    'Application Node Label Expression': report.label,
    'AM container Node Label Expression': report.masterLabel,
  });
  for (const { timeout } of report.timeouts) {
    output.print(
      `\tTimeoutType : LIFETIME\tExpiryTime : ${timeout?.expiry}\tRemainingTime : ${timeout?.remainingSeconds}seconds`,
    );
  }
  if (report.clusterId !== undefined) output.print(`\tRMClusterId : ${report.clusterId}`);
  output.print('');
}

/** As in Hadoop, it succeeds if any one of the applications exists. */
async function kill(context: YarnContext, _first: string, given: Given): Promise<number> {
  let exitCode = EXIT_FAILURE;
  for (const id of given.get('kill')?.flatMap((word) => word.split(' ')) ?? []) {
    try {
      if (await isUnfinished(context, id)) {
        context.output.print(`Killing application ${id}`);
        await (await context.yarn()).kill(parseApplicationId(id));
      }
      exitCode = 0;
    } catch (error) {
      if (!ApplicationNotFoundException.is(error)) throw error;
      context.output.print(`Application with id '${id}' doesn't exist in RM.`);
    }
  }
  return exitCode;
}

async function move(context: YarnContext, id: string, queue: string): Promise<void> {
  if (!(await isUnfinished(context, id))) return;
  context.output.print(`Moving application ${id} to queue ${queue}`);
  await (await context.yarn()).move(parseApplicationId(id), queue);
  context.output.print('Successfully completed move.');
}

async function prioritize({ yarn, output }: YarnContext, priority: string, given: Given): Promise<void> {
  const id = given.one('appId');
  const [applicationId, wanted] = [parseApplicationId(id), parseInteger(priority, 2 ** 31)];
  output.print(`Updating priority of an application ${id}`);
  const granted = await (await yarn()).setPriority(applicationId, wanted);
  output.print(
    granted === wanted
      ? `Successfully updated the application ${id} with priority '${priority}'`
      : `Updated priority of an application  ${id} to cluster max priority OR keeping old priority as application is in final states`,
  );
}

async function setLifetime(
  { yarn, output, host }: YarnContext,
  seconds: string,
  given: Given,
): Promise<void> {
  const id = given.one('appId');
  const wanted = formatExpiry(host.clock.wallMs() + parseInteger(seconds, 10 ** 11) * 1000);
  const applicationId = parseApplicationId(id);
  output.print(`Updating timeout for given timeoutType: LIFETIME of an application ${id}`);
  const granted = await (await yarn()).setExpiry(applicationId, wanted);
  // The ResourceManager may write the same instant in another time zone.
  output.print(
    Date.parse(granted) === Date.parse(wanted)
      ? `Successfully updated LIFETIME of an application ${id}. New expiry time is ${granted}`
      : `Updated lifetime of an application  ${id} to queue max/default lifetime. New expiry time is ${granted}`,
  );
}

/** Says so if it isn't. */
async function isUnfinished({ yarn, output }: YarnContext, id: string): Promise<boolean> {
  const isOver = hasEnded(await (await yarn()).report(parseApplicationId(id)));
  if (isOver) output.print(`Application ${id} has already finished `);
  return !isOver;
}

function progressOf({ progress }: ApplicationReport): string {
  return `${formatDecimal(progress * 100, false)}%`;
}

function upperCase(word: string): string {
  return word.toUpperCase();
}
