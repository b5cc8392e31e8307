import { IllegalArgumentException } from '../../../shared/protocol/exceptions.ts';
import type { Resource } from '../../../shared/protocol/yarn/records.ts';
import type { NodeReport } from '../../../shared/protocol/yarn/reports.ts';
import { NODE_STATES, nodeIdOf, nodeStateNamed, plainName } from '../../../shared/yarn/names.ts';
import { EXIT_FAILURE, type Given, programOf } from './arguments.ts';
import { formatFloat, formatHealthTime, formatRow, printFields, printTable } from './format.ts';
import type { YarnContext } from './tool.ts';

const COLUMNS = {
  'Node-Id': 16,
  'Node-State': 15,
  'Node-Http-Address': 17,
  'Number-of-Running-Containers': 28,
};

export const node = programOf({
  name: 'node',
  actions: {
    status: { value: 'NodeId', allows: [], help: 'Reports on one node.', run: status },
    list: { help: 'Lists nodes: the running ones, unless -all or -states is given.', run: list },
  },
  options: {
    all: { help: 'With -list: in any state.' },
    showDetails: { help: 'With -list: also resources and labels.' },
    states: { value: 'States', list: true, help: 'With -list: only in these states.' },
  },
  exitCodeWhenIdle: 0,
});

async function list({ yarn, output }: YarnContext, _value: string, given: Given): Promise<number> {
  const chosen = given.has('states') ? given.list('states') : ['RUNNING'];
  const words = given.has('all') ? [] : chosen;
  const invalid = words.find((word) => nodeStateNamed(word) === undefined);
  if (invalid !== undefined) {
    output.print(`The node state ${invalid} is invalid.`);
    output.print(
      `The valid node state can be one of the following: ${NODE_STATES.map(plainName).join(',')}.`,
    );
    return EXIT_FAILURE;
  }
  const states = words.length > 0 ? words.flatMap((word) => nodeStateNamed(word) ?? []) : NODE_STATES;
  const reports = await (await yarn()).nodes(states);
  printTable(output, `Total Nodes:${reports.length}`, COLUMNS, []);
  for (const report of reports) {
    output.print(
      formatRow(COLUMNS, [
        nodeIdOf(report),
        plainName(report.state),
        report.httpAddress,
        report.numContainers,
      ]),
    );
    if (!given.has('showDetails')) continue;
    printFields(output, 'Detailed Node Information :', {
      'Configured Resources': formatResource(report.capability),
      'Allocated Resources': formatResource(report.used),
      ...utilizationOf(report),
      'Node-Labels': labelsOf(report),
    });
  }
  return 0;
}

/** As in Hadoop, a node that isn't found is no failure. */
async function status({ yarn, output }: YarnContext, id: string): Promise<void> {
  if (!/^[^:]*:\d+$/.test(id)) throw IllegalArgumentException(`Invalid NodeId [${id}]. Expected host:port`);
  const report = (await (await yarn()).nodes(NODE_STATES)).find((each) => nodeIdOf(each) === id);
  if (report === undefined) return output.print(`Could not find the node report for node id : ${id}`);
  printFields(output, 'Node Report : ', {
    'Node-Id': id,
    Rack: report.rack,
    'Node-State': plainName(report.state),
    'Node-Http-Address': report.httpAddress,
    'Last-Health-Update': formatHealthTime(report.lastHealthReportTimeMs),
    'Health-Report': report.healthReport,
    Containers: report.numContainers,
    'Memory-Used': `${report.used?.memoryMb ?? 0}MB`,
    'Memory-Capacity': `${report.capability?.memoryMb ?? 0}MB`,
    'CPU-Used': `${report.used?.vcores ?? 0} vcores`,
    'CPU-Capacity': `${report.capability?.vcores ?? 0} vcores`,
    'Node-Labels': labelsOf(report),
    'Node Attributes': '',
    ...utilizationOf(report),
  });
  output.print('');
}

function utilizationOf({ nodeUtilization, containersUtilization }: NodeReport): Record<string, string> {
  const format = (use: NodeReport['nodeUtilization']): string =>
    use ? `PMem:${use.physicalMb} MB, VMem:${use.virtualMb} MB, VCores:${formatFloat(use.cores)}` : '';
  return {
    'Resource Utilization by Node': format(nodeUtilization),
    'Resource Utilization by Containers': format(containersUtilization),
  };
}

function formatResource(resource: Resource | undefined): string {
  return resource ? `<memory:${resource.memoryMb}, vCores:${resource.vcores}>` : '';
}

function labelsOf({ labels }: NodeReport): string {
  return [...labels].sort().join(',');
}
