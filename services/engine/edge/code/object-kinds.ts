// Questions about what an object is, asked without running any of its code.
import { types } from 'node:util';
import { sourceText } from './function-finder.ts';

const CLONED_PROTOTYPES = new Set<unknown>(
  [
    ...[Date, RegExp, ArrayBuffer, DataView, BigInt64Array, BigUint64Array],
    ...[Float16Array, Float32Array, Float64Array],
    ...[Int8Array, Int16Array, Int32Array, Uint8Array, Uint8ClampedArray, Uint16Array, Uint32Array],
  ].map(({ prototype }) => prototype),
);

export function isCloneable(value: object): boolean {
  if (ArrayBuffer.isView(value) && types.isSharedArrayBuffer(value.buffer)) return false;
  return CLONED_PROTOTYPES.has(Object.getPrototypeOf(value));
}

export function isPlain(value: object): boolean {
  const parent = Object.getPrototypeOf(value);
  return parent === Object.prototype || parent === null;
}

/** An imported module: the real thing, or what a compiler or a test runner puts in its place. */
export function isNamespace(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  if (Reflect.get(value, Symbol.toStringTag) === 'Module' || Object.hasOwn(value, '__esModule')) return true;
  // esbuild wraps a CommonJS module in getters, and adds the module itself as `default`.
  const isGetter = (key: string): boolean => Object.getOwnPropertyDescriptor(value, key)?.get !== undefined;
  const named = Object.hasOwn(value, 'default') ? Object.keys(value).filter((key) => key !== 'default') : [];
  return named.length > 0 && named.every(isGetter);
}

/** The function whose `prototype` this is, if any. */
export function ownerOfPrototype(value: object): (object & { name: string }) | undefined {
  const owner: unknown = Object.getOwnPropertyDescriptor(value, 'constructor')?.value;
  return typeof owner === 'function' && owner.prototype === value ? owner : undefined;
}

/** Each function that an object holds directly, as a method or an accessor. */
export function functionsIn(descriptor: PropertyDescriptor | undefined): (object & { name: string })[] {
  return [descriptor?.value, descriptor?.get, descriptor?.set].filter((part) => typeof part === 'function');
}

/** Whether evaluating the class's text brings this member back, as it won't one that was patched in. */
export function isDeclaredBy(owner: object, holder: object, key: string | symbol): boolean {
  const classText = sourceText(owner);
  if (!/^class\b/.test(classText)) return false;
  const descriptor = Object.getOwnPropertyDescriptor(holder, key);
  const functions = functionsIn(descriptor);
  const name = typeof key === 'symbol' ? `[${key.description}]` : key;
  // A static field that holds a function is in the text too, but is enumerable.
  if (descriptor?.enumerable || functions.length === 0) return false;
  return functions.every(
    (fn) => fn.name.replace(/^[gs]et /, '') === name && classText.includes(sourceText(fn)),
  );
}
