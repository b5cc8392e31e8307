// What a container's processes use, and when that is too much.
import type { ProcessUsage } from '../../../shared/host/host.ts';
import { ExitStatus } from '../../../shared/protocol/yarn/records.ts';
import { formatSize } from '../../../shared/util/sizes.ts';
import type { NodeManagerSettings } from '../settings.ts';
import type { Outcome } from './lifecycle.ts';

export type Usage = Readonly<{ residentBytes: number; virtualBytes: number; cores: number }>;
export const NO_USAGE: Usage = { residentBytes: 0, virtualBytes: 0, cores: 0 };

type Memory = 'residentBytes' | 'virtualBytes';
type Subject = Readonly<{ containerId: string; pid: number; memoryMb: number }>;

export class Gauge {
  usage = NO_USAGE;
  readonly #limits: Readonly<Record<Memory, number>>;
  /** Of the processes in the last sample. */
  #cpuMsByPid = new Map<number, number>();

  constructor(
    private readonly settings: NodeManagerSettings,
    private readonly subject: Subject,
    private sampledAtMs: number,
  ) {
    const residentBytes = subject.memoryMb * 2 ** 20;
    this.#limits = { residentBytes, virtualBytes: Math.floor(residentBytes * settings.virtualMemoryRatio) };
  }

  /** Takes a sample. Returns how the container has to end, if it has to. */
  take(tree: readonly ProcessUsage[], nowMs: number): Outcome | undefined {
    const before = this.#cpuMsByPid;
    const spentMs = sum(tree.map(({ pid, cpuMs }) => Math.max(0, cpuMs - (before.get(pid) ?? 0))));
    this.usage = {
      residentBytes: total(tree, 'residentBytes'),
      virtualBytes: total(tree, 'virtualBytes'),
      cores: spentMs / Math.max(1, nowMs - this.sampledAtMs),
    };
    this.#cpuMsByPid = new Map(tree.map(({ pid, cpuMs }) => [pid, cpuMs]));
    this.sampledAtMs = nowMs;

    // Between its fork and its exec, a child seems as large as its parent. So new processes may double the total.
    const older = tree.filter(({ pid }) => before.has(pid));
    const exceeds = (memory: Memory): boolean =>
      total(older, memory) > this.#limits[memory] || this.usage[memory] > 2 * this.#limits[memory];
    if (this.settings.checksVirtualMemory && exceeds('virtualBytes')) {
      return {
        exitStatus: ExitStatus.exceededVirtualMemory,
        diagnostics: this.#explain('virtualBytes', tree),
      };
    }
    if (this.settings.checksPhysicalMemory && exceeds('residentBytes')) {
      return {
        exitStatus: ExitStatus.exceededPhysicalMemory,
        diagnostics: this.#explain('residentBytes', tree),
      };
    }
    return undefined;
  }

  /** In Hadoop's words, which Spark searches for. */
  #explain(exceeded: Memory, tree: readonly ProcessUsage[]): string {
    const { containerId, pid } = this.subject;
    const share = (memory: Memory): string => `${size(this.usage[memory])} of ${size(this.#limits[memory])}`;
    const kind = exceeded === 'residentBytes' ? 'PHYSICAL' : 'VIRTUAL';
    const excessBytes = this.usage[exceeded] - this.#limits[exceeded];
    return [
      `Container [pid=${pid},containerID=${containerId}] is running ${excessBytes}B beyond the '${kind}' memory limit. ` +
        `Current usage: ${share('residentBytes')} physical memory used; ${share('virtualBytes')} virtual memory used. ` +
        'Killing container.',
      `Dump of the process-tree for ${containerId} :`,
      '\t|- PID PPID CMD_NAME CPU_TIME(MILLIS) VMEM_USAGE(BYTES) RSSMEM_USAGE(BYTES)',
      ...largestOf(tree, exceeded).map(describe),
    ].join('\n');
  }
}

const MOST_PROCESSES_LISTED = 30;

function largestOf(tree: readonly ProcessUsage[], memory: Memory): ProcessUsage[] {
  return [...tree].sort((a, b) => b[memory] - a[memory]).slice(0, MOST_PROCESSES_LISTED);
}

function describe({ pid, parentPid, name, cpuMs, virtualBytes, residentBytes }: ProcessUsage): string {
  return `\t|- ${pid} ${parentPid} (${name}) ${cpuMs} ${virtualBytes} ${residentBytes}`;
}

function size(bytes: number): string {
  return `${formatSize(bytes)}B`;
}

function total(tree: readonly ProcessUsage[], memory: Memory): number {
  return sum(tree.map((each) => each[memory]));
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((a, b) => a + b, 0);
}
