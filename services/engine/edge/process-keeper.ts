// Ties applications to this process, whose sockets and timers for them don't keep it alive.
import { type ClusterLocator, clusterDir, findRunning } from '../../../shared/config/edge/client-config.ts';
import type { Host } from '../../../shared/host/host.ts';
import { createRealHost, type RealHostOptions } from '../../../shared/host/real/index.ts';
import { STOP_SIGNALS } from '../../../shared/host/real/signals.ts';
import type { Keeper, Kept } from '../driver/keeper.ts';

const FOR_EVER_MS = 2 ** 31 - 1;

const applications = new Set<Kept>();
let holds = 0;
let anchor: NodeJS.Timeout | undefined;
let interruption: Promise<void> | undefined;

/** Resolves once no application of this process is left. If a signal has come, the process ends by it instead. */
export async function stopApplications(failure?: string): Promise<void> {
  await interruption;
  await Promise.all([...applications].map((application) => application.stop(failure)));
}

/** A Host for one application, and its keeper. */
export function keptHost(options: RealHostOptions, locator?: ClusterLocator): { host: Host; keeper: Keeper } {
  const host = createRealHost({ ...options, keepsAlive: false });
  let own: Kept | undefined;
  const garbage = new FinalizationRegistry<() => void>((cleanUp) => cleanUp());
  const keeper: Keeper = {
    hold,
    afterCollection: (target, cleanUp) => garbage.register(target, cleanUp),
    adopt(application) {
      own = application;
      if (applications.size === 0) process.on('beforeExit', stopForgotten);
      applications.add(application);
    },
    release(application) {
      applications.delete(application);
      if (applications.size === 0) process.off('beforeExit', stopForgotten);
    },
  };
  if (!locator || locator.hadoopConf !== undefined) return { host, keeper };

  // A master that refuses connections is worth waiting for, unless its whole cluster is known to be dead.
  const dir = clusterDir(locator.dir);
  const connect: Host['network']['connect'] = (address) =>
    host.network.connect(address).catch((error) => {
      if (!findRunning(dir)) own?.abandon(`The cluster in ${dir} has stopped`);
      throw error;
    });
  return { host: { ...host, network: { ...host.network, connect } }, keeper };
}

/**
 * Signals are caught only during a hold, because a handler would never get its turn in a job's endless loop.
 * At other times the process just dies, and the ApplicationMaster cleans up.
 */
function hold<T>(work: Promise<T>): Promise<T> {
  if (holds++ === 0) {
    anchor = setInterval(() => {}, FOR_EVER_MS);
    if (!interruption) for (const signal of STOP_SIGNALS) process.on(signal, interrupt);
  }
  return work.finally(() => {
    if (--holds > 0) return;
    clearInterval(anchor);
    stopCatchingSignals();
  });
}

function interrupt(signal: NodeJS.Signals): void {
  // A program with a handler of its own decides for itself.
  if (process.listenerCount(signal) > 1) return;
  // A second signal ends the process at once.
  stopCatchingSignals();
  interruption = stopApplications(`Interrupted by ${signal}`).then(
    () => void process.kill(process.pid, signal),
  );
}

function stopCatchingSignals(): void {
  for (const signal of STOP_SIGNALS) process.off(signal, interrupt);
}

function stopForgotten(status: number): void {
  void stopApplications(status === 0 ? undefined : `The driver exited with status ${status}`);
}
