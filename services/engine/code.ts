// How user functions get from the driver to executors. Between real processes, edge/code/ does it.

/** The driver's half. */
export interface CodePacker {
  /**
   * Takes a snapshot of plain data that has functions anywhere inside, with all that those functions use.
   * Throws, naming the variable, if something can't travel.
   */
  pack(value: unknown): Buffer;
}

/** The executor's half. */
export interface CodeUnpacker {
  /** Each call gives a fresh copy, which must be treated as read-only. */
  unpack(bytes: Buffer, resolve?: ReferenceResolver): Promise<unknown>;
}

/** Gives the executor's stand-in for an engine object that travelled as a reference. */
export type ReferenceResolver = (reference: unknown) => unknown;

export const travelsAs: unique symbol = Symbol.for('minidoop.travelsAs');

export type Travel =
  /** Only `reference`, which is plain data, is sent. For shared state such as a broadcast. */
  | { readonly kind: 'reference'; readonly reference: unknown }
  /** `reason` completes "The variable ...", as in "is an RDD, which only the driver can use". */
  | { readonly kind: 'refused'; readonly reason: string };

/** An object of the engine's own, which says what happens when a user's function captures it. */
export interface EngineObject {
  [travelsAs](): Travel;
}

export function isEngineObject(value: object): value is EngineObject {
  return travelsAs in value;
}
