import { formatAddress } from '../../../shared/host/address.ts';
import { IllegalArgumentException } from '../../../shared/protocol/exceptions.ts';
import {
  ApplicationAttemptNotFoundException,
  ApplicationNotFoundException,
  ContainerNotFoundException,
} from '../../../shared/protocol/yarn/exceptions.ts';
import { SIGNAL_COMMANDS } from '../../../shared/protocol/yarn/signals.ts';
import { formatJavaTime } from '../../../shared/util/local-time.ts';
import { formatContainerId, parseAttemptId, parseContainerId } from '../../../shared/yarn/ids.ts';
import { plainName } from '../../../shared/yarn/names.ts';
import { type Given, programOf } from './arguments.ts';
import { printFields, printTable } from './format.ts';
import { reportMissing } from './missing.ts';
import type { YarnContext } from './tool.ts';

const COLUMNS = {
  'Container-Id': 30,
  'Start Time': 20,
  'Finish Time': 20,
  State: 20,
  Host: 20,
  'Node Http Address': 20,
  'LOG-URL': 35,
};

export const container = programOf({
  name: 'container',
  actions: {
    status: { value: 'Container ID', allows: [], help: 'Reports on one container.', run: status },
    list: {
      value: 'Application Attempt ID',
      allows: [],
      help: "Lists an attempt's live containers.",
      run: list,
    },
    signal: {
      value: 'Container ID [Command]',
      list: true,
      allows: [],
      help: `Sends ${SIGNAL_COMMANDS.join(' or ')}; by default the first.`,
      run: signal,
    },
  },
  unsupported: ['shell', 'appTypes', 'version', 'components', 'states', 'clusterId'],
  exitCodeWhenIdle: 0,
});

async function list({ yarn, output }: YarnContext, id: string): Promise<void> {
  const reports = await (await yarn()).containers(parseAttemptId(id));
  const rows = reports.map((report) => [
    report.containerId && formatContainerId(report.containerId),
    formatJavaTime(report.creationTimeMs),
    formatJavaTime(report.finishTimeMs),
    plainName(report.state),
    report.nodeId && formatAddress(report.nodeId),
    report.nodeHttpAddress ?? 'N/A',
    report.logUrl,
  ]);
  printTable(output, `Total number of containers :${reports.length}`, COLUMNS, rows);
}

async function status({ yarn, output }: YarnContext, id: string): Promise<number> {
  try {
    const report = await (await yarn()).container(parseContainerId(id));
    printFields(output, 'Container Report : ', {
      'Container-Id': report.containerId && formatContainerId(report.containerId),
      'Start-Time': report.creationTimeMs,
      'Finish-Time': report.finishTimeMs,
      State: plainName(report.state),
      'Execution-Type': report.executionType,
      'LOG-URL': report.logUrl,
      Host: report.nodeId && formatAddress(report.nodeId),
      NodeHttpAddress: report.nodeHttpAddress ?? 'N/A',
      ExposedPorts: report.exposedPorts ?? '',
      // The wire's default stands for a field that is not set.
      Diagnostics: report.diagnostics === 'N/A' ? undefined : report.diagnostics,
    });
    return 0;
  } catch (error) {
    return reportMissing(output, error, id, {
      'Application for Container': ApplicationNotFoundException,
      'Application Attempt for Container': ApplicationAttemptNotFoundException,
      Container: ContainerNotFoundException,
    });
  }
}

async function signal({ yarn, output }: YarnContext, id: string, given: Given): Promise<void> {
  const [, word = 'OUTPUT_THREAD_DUMP'] = given.list('signal');
  const command = SIGNAL_COMMANDS.find((each) => each === word);
  if (command === undefined) {
    throw IllegalArgumentException(
      `No enum constant org.apache.hadoop.yarn.api.records.SignalContainerCommand.${word}`,
    );
  }
  const containerId = parseContainerId(id);
  output.print(`Signalling container ${id}`);
  await (await yarn()).signal(containerId, command);
}
