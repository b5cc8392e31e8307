import { readFileSync } from 'node:fs';

/** Tells one of our own user's processes from a later one with the same id. Undefined once it is dead. */
export function birthmarkOf(pid: number): string | undefined {
  try {
    process.kill(pid, 0);
    if (process.platform !== 'linux') return 'alive';
    const [, , state, ...fields] = statFieldsOf(pid) ?? [];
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

/** The fields of Linux's `/proc/PID/stat`. Undefined once the process is gone. */
export function statFieldsOf(pid: number): string[] | undefined {
  try {
    // The name may have blanks and brackets in it.
    const [, id = '', name = '', rest = ''] =
      /^(\d+) \((.*)\) (.*)/s.exec(readFileSync(`/proc/${pid}/stat`, 'utf8')) ?? [];
    return [id, name, ...rest.split(' ')];
  } catch {
    return undefined;
  }
}
