// Node tells a parent when a child has ended, but not when somebody has stopped or continued it.
import { spawnSync } from 'node:child_process';
import { statFieldsOf } from '../../../../shared/host/real/process-table.ts';

const PS_INTERVAL_MS = 1000;

const watched = new Map<number, (isStopped: boolean) => void>();
let stopLooking = (): void => {};

/** `hear` is told the child's state, whether it has changed or not. Returns the function that ends it. */
export function watchStops(pid: number, hear: (isStopped: boolean) => void): () => void {
  if (watched.size === 0) stopLooking = process.platform === 'linux' ? lookOnSignals() : lookAtIntervals();
  watched.set(pid, hear);
  return () => {
    watched.delete(pid);
    if (watched.size === 0) stopLooking();
  };
}

function lookOnSignals(): () => void {
  const look = (): void => {
    for (const [pid, hear] of watched) hear(statFieldsOf(pid)?.[2] === 'T');
  };
  process.on('SIGCHLD', look);
  return () => void process.off('SIGCHLD', look);
}

/** Without /proc it takes `ps`, whose own end would raise the next SIGCHLD, and so on for ever. */
function lookAtIntervals(): () => void {
  const timer = setInterval(() => {
    const stopped = stoppedAmong([...watched.keys()]);
    for (const [pid, hear] of watched) hear(stopped.has(pid));
  }, PS_INTERVAL_MS);
  return () => clearInterval(timer);
}

export function stoppedAmong(pids: readonly number[]): Set<number> {
  const { stdout } = spawnSync('/bin/ps', ['-o', 'pid=', '-o', 'stat=', '-p', pids.join()]);
  const rows = String(stdout).matchAll(/(\d+) +T/g);
  return new Set(rows.map(([, pid]) => Number(pid)));
}
