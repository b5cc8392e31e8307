import type { QueueInfo } from '../../../shared/protocol/yarn/reports.ts';
import { DEFAULT_PARTITION, plainName } from '../../../shared/yarn/names.ts';
import type { Printer } from '../dfs/output.ts';
import { EXIT_FAILURE, programOf } from './arguments.ts';
import { formatBox, formatDecimal, hashOrder, printFields } from './format.ts';
import type { YarnContext } from './tool.ts';

const FIGURES = [
  'State',
  'Capacity',
  'Current Capacity',
  'Maximum Capacity',
  'Weight',
  'Maximum Parallel Apps',
] as const;

export const queue = programOf({
  name: 'queue',
  actions: {
    status: { value: 'Queue Name', help: 'Reports on one queue.', run: status },
    list: {
      value: 'Parent Queue Name',
      allows: [],
      help: "Lists a queue's children, or with `all` every queue.",
      run: list,
    },
  },
  unsupported: ['subClusterId'],
  exitCodeWhenIdle: EXIT_FAILURE,
});

async function status({ yarn, output }: YarnContext, name: string): Promise<number> {
  const info = await (await yarn()).queue(name);
  if (info === undefined) {
    output.print(`Cannot get queue from RM by queueName = ${name}, please check.`);
    return EXIT_FAILURE;
  }
  output.print('Queue Information : ');
  if (info.schedulerType !== undefined) output.print(`Scheduler Name : ${info.schedulerType}`);
  if (info.schedulerType === 'FairScheduler') printFairQueue(output, info);
  else printCapacityQueue(output, info);
  return 0;
}

async function list({ yarn, output }: YarnContext, name: string): Promise<number> {
  const wantsAll = name.toLowerCase() === 'all';
  const parent = await (await yarn()).queue(wantsAll ? 'root' : name);
  if (parent === undefined) {
    output.print(`Cannot get any queues under ${name} from RM,please check.`);
    return EXIT_FAILURE;
  }
  const queues = wantsAll ? descendantsOf(parent) : parent.children;
  const rows = queues.map((info) => [info.name, info.path || 'null', ...Object.values(figuresOf(info))]);
  output.print(
    formatBox(`${queues.length} queues were found`, ['Queue Name', 'Queue Path', ...FIGURES], rows),
  );
  return 0;
}

function printCapacityQueue(output: Printer, info: QueueInfo): void {
  const switched = (label: string, isOff: boolean | undefined): Record<string, string> =>
    isOff === undefined ? {} : { [label]: isOff ? 'disabled' : 'enabled' };
  printFields(output, `Queue Name : ${info.name}\nQueue Path : ${info.path || 'null'}`, {
    ...figuresOf(info),
    'Default Node Label expression': info.defaultLabel.trim() || DEFAULT_PARTITION,
    'Accessible Node Labels': hashOrder(info.accessibleLabels).join(','),
    ...switched('Preemption', info.preemptionDisabled),
    ...switched('Intra-queue Preemption', info.intraQueuePreemptionDisabled),
  });
}

function printFairQueue(output: Printer, info: QueueInfo): void {
  const amount = (memoryMb: number, vcores: number): string => `<memory : ${memoryMb}, vCores:${vcores}>`;
  const isPreemptable = info.preemptionDisabled;
  printFields(output, `Queue Name : ${info.name}`, {
    Weight: formatDecimal(info.weight ?? -1),
    State: plainName(info.state),
    MinResource: amount(info.minimumMb, info.minimumVcores),
    MaxResource: amount(info.maximumMb, info.maximumVcores),
    ReservedResource: amount(info.reservedMb, info.reservedVcores),
    SteadyFairShare: amount(info.steadyShareMb, info.steadyShareVcores),
    ...(isPreemptable !== undefined && { 'Queue Preemption': isPreemptable ? 'enabled' : 'disabled' }),
  });
}

function figuresOf(info: QueueInfo): Record<(typeof FIGURES)[number], string> {
  const bare = (value: number): string => formatDecimal(value).replace(/^(-?)0\./, '$1.');
  const percent = (share: number): string => `${bare(Math.fround(share * 100))}%`;
  return {
    State: plainName(info.state) ?? 'null',
    Capacity: percent(info.capacity),
    'Current Capacity': percent(info.currentCapacity),
    'Maximum Capacity': percent(info.maximumCapacity),
    Weight: bare(info.weight ?? -1),
    'Maximum Parallel Apps': String(info.maxParallelApps ?? -1),
  };
}

function descendantsOf({ children }: QueueInfo): QueueInfo[] {
  return children.flatMap((child) => [child, ...descendantsOf(child)]);
}
