// What passes between the two halves: a graph of values, flattened so that it may have cycles.
import { Deserializer, Serializer } from 'node:v8';

const FORMAT_VERSION = 1;

/** A primitive, or the number of a part. */
export type Slot = undefined | null | boolean | number | bigint | string | readonly [number];

export type Property =
  | readonly [key: Slot, value: Slot, enumerable: boolean]
  | { readonly key: Slot; readonly get: Slot; readonly set: Slot; readonly enumerable: boolean };

/** Where a value is found in code that the executor can load for itself. */
export interface Export {
  /** `globalThis`, a `node:` module, or the path of a package's file. */
  readonly module: string;
  readonly path: readonly string[];
}

export interface FunctionCode {
  readonly text: string;
  /** A method's text is an expression only inside an object literal. */
  readonly isMethod: boolean;
  readonly script: number;
  /** Where the text starts in its script. Both count from 0. */
  readonly line: number;
  readonly column: number;
}

export type FunctionPart = {
  readonly kind: 'function';
  readonly code: FunctionCode;
  readonly variables: ReadonlyMap<string, Slot>;
  readonly superclass: Slot;
};

type Content =
  | FunctionPart
  /** Without a `parent`, a plain object. */
  | { readonly kind: 'object'; readonly parent?: Slot }
  | { readonly kind: 'prototype'; readonly of: Slot; readonly parent: Slot }
  | { readonly kind: 'array'; readonly items: readonly Slot[] }
  | { readonly kind: 'set'; readonly items: readonly Slot[] }
  | { readonly kind: 'map'; readonly entries: readonly (readonly [Slot, Slot])[] }
  /** A date, a regular expression or binary data, which V8 copies faithfully. */
  | { readonly kind: 'clone'; readonly value: object }
  | { readonly kind: 'buffer'; readonly bytes: ArrayBuffer }
  /** A module, of which only the members in use travel. */
  | { readonly kind: 'namespace'; readonly omitted: readonly string[] }
  | { readonly kind: 'export'; readonly source: Export }
  | { readonly kind: 'registeredSymbol'; readonly key: string }
  | { readonly kind: 'reference'; readonly reference: unknown };

export type Part = Content & {
  readonly properties?: readonly Property[];
  /** A function captured it, and a change to the executor's copy would be lost. */
  readonly readOnly?: boolean;
};

/** What a stack trace needs to name the user's file. */
export interface ScriptOrigin {
  readonly url: string;
  readonly sourceMap?: SourceMapData;
}

export interface SourceMapData {
  readonly version: number;
  readonly sources: readonly string[];
  readonly names: readonly string[];
  readonly mappings: string;
}

export interface PackageFile {
  readonly path: string;
  readonly isModule: boolean;
  /** In cluster mode: where every container has it, from its working folder. */
  readonly shippedPath?: string;
}

export interface Packages {
  readonly files: readonly PackageFile[];
  /** Deflated CommonJS whose export is the array of those files' exports. Absent if none could be made. */
  readonly bundle?: Uint8Array;
  /** The code may look for native addons or data beside itself, so an installed copy is the better one. */
  readonly prefersInstalled: boolean;
}

export interface Shipment {
  readonly root: Slot;
  readonly parts: readonly Part[];
  readonly scripts: readonly ScriptOrigin[];
  readonly packages?: Packages;
}

// v8.serialize() would return typed arrays as views of the input, shared by every copy unpacked from it.
export function encodeShipment(shipment: Shipment): Buffer {
  const serializer = new Serializer();
  serializer.writeHeader();
  serializer.writeUint32(FORMAT_VERSION);
  serializer.writeValue(shipment);
  return serializer.releaseBuffer();
}

export function decodeShipment(bytes: Uint8Array): Shipment {
  const deserializer = new Deserializer(bytes);
  deserializer.readHeader();
  const version = deserializer.readUint32();
  if (version !== FORMAT_VERSION) {
    throw new Error(`The driver packed its code in format ${version}; this executor reads ${FORMAT_VERSION}`);
  }
  return deserializer.readValue();
}
