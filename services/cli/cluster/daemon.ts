import { leaveHeapRoomForBuffers } from '../../../shared/host/real/heap.ts';
import { type LoneDaemonOptions, startLoneDaemon } from '../../cluster/edge/lone-daemon.ts';
import { printWarning } from './output.ts';
import { onStopSignal } from './signals.ts';

/** Runs one daemon in this process until it is told to stop. */
export async function daemon(dir: string, options: LoneDaemonOptions): Promise<void> {
  const interrupted = new Promise((resolve) => onStopSignal(resolve));
  const { confDir, warnings, ready, stop } = await startLoneDaemon(dir, options);
  for (const warning of warnings) printWarning(warning);
  leaveHeapRoomForBuffers();
  const say = (news: string): void => console.log(`${options.name} ${news}`);
  say(`has started (pid ${process.pid}). Hadoop conf: ${confDir}`);
  try {
    await Promise.race([interrupted, ready.then(() => say('is ready')).then(() => interrupted)]);
  } finally {
    await stop();
  }
}
