/** Something that has an application on the cluster. */
export interface Kept {
  /** Ends the application: as failed if there is a `failure`. Never rejects. */
  stop(failure?: string): Promise<void>;
  /** Stops at once, because the cluster has gone. */
  abandon(reason: string): void;
}

/** The process around a driver. It ends the application when it ends itself, and not before. */
export interface Keeper {
  adopt(kept: Kept): void;
  release(kept: Kept): void;
  /** Keeps the process alive until the work has settled. */
  hold<T>(work: Promise<T>): Promise<T>;
  /** Calls back some time after the target has become garbage, or never. `cleanUp` must not lead to the target. */
  afterCollection(target: object, cleanUp: () => void): void;
}

/** For a Host that is no process. */
export const NO_KEEPER: Keeper = { adopt() {}, release() {}, hold: (work) => work, afterCollection() {} };
