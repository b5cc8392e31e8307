import type { Host } from '../host/host.ts';
import { revocable } from '../host/revocable.ts';
import { sleep } from '../host/time.ts';
import type { Journal } from './journal.ts';

/** Until it is replaced, a failed master answers every call with the cause. */
const RESTART_DELAY_MS = 1000;

type Master = Readonly<{ journal: Pick<Journal<never>, 'failed'> }>;
type Life<M> = Readonly<{ master: M; revoke(): Promise<void> }>;

/**
 * Runs a master on a Host of its own. When its journal fails, its memory holds edits that were never stored,
 * so it is thrown away as if it had crashed, and started again. Resolves to a getter of the current master.
 */
export async function supervise<M extends Master>(
  host: Host,
  start: (host: Host, predecessor: M | undefined) => Promise<M>,
): Promise<() => M> {
  async function launch(predecessor?: M): Promise<Life<M>> {
    const { host: ownHost, revoke } = revocable(host);
    try {
      return { master: await start(ownHost, predecessor), revoke };
    } catch (error) {
      await revoke();
      throw error;
    }
  }

  async function restartOnFailure(): Promise<never> {
    for (;;) {
      await life.master.journal.failed;
      await sleep(host.clock, RESTART_DELAY_MS);
      try {
        await life.revoke();
        life = await launch(life.master);
      } catch (err) {
        host.log.error({ err }, 'Could not start again from the journal');
      }
    }
  }

  let life = await launch();
  void restartOnFailure();
  return () => life.master;
}

/** A Host for a master's core. Its timers make edits, so they end with the journal. */
export function hostUntilFailure(host: Host, journal: Readonly<{ failed: Promise<unknown> }>): Host {
  const core = revocable(host);
  void journal.failed.then(core.revoke);
  return core.host;
}
