import { readFileSync } from 'node:fs';

/** Tells one of our own user's processes from a later one with the same id. Undefined once it is dead. */
export function birthmarkOf(pid: number): string | undefined {
  try {
    process.kill(pid, 0);
    if (process.platform !== 'linux') return 'alive';
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const [state, ...fields] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const startTicks = fields[18];
    // In a container without an init, nobody collects a dead daemon, and signals still find it.
    return state === 'Z' ? undefined : startTicks;
  } catch {
    return undefined;
  }
}

export function isRunning(pid: number): boolean {
  return birthmarkOf(pid) !== undefined;
}
