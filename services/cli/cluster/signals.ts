import { STOP_SIGNALS } from '../../../shared/host/real/signals.ts';

/** Takes over the signals that would end this process, so that it can clean up first. */
export function onStopSignal(handle: (signal: NodeJS.Signals) => void): void {
  for (const signal of STOP_SIGNALS) process.on(signal, handle);
}
