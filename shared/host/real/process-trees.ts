// What the processes on this machine use: from /proc on Linux, and from ps elsewhere.
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { ProcessUsage } from '../processes.ts';
import { statFieldsOf } from './process-table.ts';

/** Processes under their parent's id, and under the id of their session's leader. */
type Offspring = ReadonlyMap<number, readonly ProcessUsage[]>;

/** All nodes in this process measure at about the same moment, and share one look at the machine. */
const FRESH_MS = 50;
const READS_PER_TURN = 100;
/** Linux reports times in these units, whatever its real tick. */
const TICK_MS = 10;

let latest: Promise<Offspring> | undefined;

/** The leader, the rest of its session, and all their descendants. */
export async function processTreeOf(leaderPid: number): Promise<ProcessUsage[]> {
  latest ??= survey().finally(() => setTimeout(() => (latest = undefined), FRESH_MS).unref());
  const offspring = await latest;
  const tree = new Set(offspring.get(leaderPid));
  for (const { pid } of tree) for (const child of offspring.get(pid) ?? []) tree.add(child);
  return [...tree];
}

async function survey(): Promise<Offspring> {
  const offspring = new Map<number, ProcessUsage[]>();
  for (const usage of await (process.platform === 'linux' ? readProc() : readPs())) {
    for (const id of [usage.parentPid, usage.sessionId]) {
      const known = offspring.get(id);
      if (known) known.push(usage);
      else offspring.set(id, [usage]);
    }
  }
  return offspring;
}

async function readProc(): Promise<ProcessUsage[]> {
  const pageBytes = pageSize();
  const all: ProcessUsage[] = [];
  const pids = readdirSync('/proc').map(Number).filter(Number.isInteger);
  for (const [index, pid] of pids.entries()) {
    if ((index + 1) % READS_PER_TURN === 0) await setImmediate();
    const fields = statFieldsOf(pid);
    if (!fields) continue;
    const field = (number: number): number => Number(fields[number - 1]);
    all.push({
      pid,
      name: fields[1] ?? '',
      parentPid: field(4),
      sessionId: field(6),
      cpuMs: (field(14) + field(15)) * TICK_MS,
      virtualBytes: field(23),
      residentBytes: field(24) * pageBytes,
    });
  }
  return all;
}

/** Node has no call for it, but Linux gives our own size both in bytes and in pages. */
function pageSize(): number {
  const pages = Number.parseInt(readFileSync('/proc/self/statm', 'latin1'), 10);
  return 2 ** Math.round(Math.log2(Number(statFieldsOf(process.pid)?.[22]) / pages));
}

async function readPs(): Promise<ProcessUsage[]> {
  const columns = ['pid', 'ppid', 'pgid', 'vsz', 'rss', 'time', 'ucomm'].flatMap((name) => [
    '-o',
    `${name}=`,
  ]);
  const { stdout } = await promisify(execFile)('/bin/ps', ['-A', ...columns], { maxBuffer: 2 ** 26 });
  return parsePs(stdout);
}

/** macOS hides sessions, so the process group stands in. */
export function parsePs(table: string): ProcessUsage[] {
  const rows = table.trim().split('\n');
  return rows.map((row) => {
    const [pid, parentPid, groupId, virtualKb, residentKb, time = '', ...name] = row.trim().split(/\s+/);
    return {
      pid: Number(pid),
      name: name.join(' '),
      parentPid: Number(parentPid),
      sessionId: Number(groupId),
      cpuMs: 1000 * time.split(':').reduce((seconds, part) => seconds * 60 + Number(part), 0),
      virtualBytes: Number(virtualKb) * 1024,
      residentBytes: Number(residentKb) * 1024,
    };
  });
}
