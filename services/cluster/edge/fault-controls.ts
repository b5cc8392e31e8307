import type { Cluster } from '../cluster.ts';
import type { Fault, FaultRequest, Misfire } from '../faults/fault.ts';

export interface FaultControls {
  /** Resolves once the fault has struck, or awaits its trigger. */
  fault(fault: FaultRequest): Promise<void>;
  /** Those that last or still wait, with durations in milliseconds and sizes in bytes. */
  faults(): Fault[];
  /** Those whose trigger fired, but which could not strike, such as a `corrupt` of a file that was gone. */
  misfires(): Misfire[];
  /** Ends those that last or wait. Killed nodes stay dead until they are restarted. */
  clearFaults(): Promise<void>;
  /** Moves the wall clock, by a duration such as `'1h'`: leases, trash and tokens lapse, and live nodes stay alive. */
  advanceClock(duration: string | number): Promise<void>;
}

/** The schema is loaded late, since most clusters are never broken. */
export function faultControls(cluster: Cluster): FaultControls {
  const schema = () => import('../faults/fault.ts');
  return {
    fault: async (request) => cluster.fault((await schema()).parseFault(request)),
    faults: () => structuredClone(cluster.faults.list()),
    misfires: () => structuredClone(cluster.faults.misfires()),
    clearFaults: () => cluster.faults.clear(),
    advanceClock: async (duration) =>
      cluster.faults.advanceClock((await schema()).parseClockAdvance(duration)),
  };
}
