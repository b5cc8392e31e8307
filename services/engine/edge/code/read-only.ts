// A change to an executor's copy of captured data would be lost, or seen by some tasks only. So it throws.
import { types } from 'node:util';

const MUTATOR =
  /^(set|write|swap|getOrInsert)|^(add|delete|clear|push|pop|shift|unshift|splice|sort|reverse|fill|copyWithin)$/;

const guardsByPrototype = new Map<object, PropertyDescriptorMap>();

export function makeReadOnly(value: object): void {
  // Matching sets lastIndex.
  if (types.isRegExp(value)) return;
  // Typed arrays can't be frozen, and reading a frozen array of numbers takes four times as long.
  const isNumeric = ArrayBuffer.isView(value) || isNumberArray(value);
  // Freezing doesn't reach what a Map, a Set or a Date holds.
  if (isNumeric || types.isMap(value) || types.isSet(value) || types.isDate(value)) {
    Object.defineProperties(value, guardsFor(Object.getPrototypeOf(value)));
  }
  if (!isNumeric) Object.freeze(value);
}

function isNumberArray(value: object): boolean {
  return Array.isArray(value) && value.length > 0 && value.every((item) => typeof item === 'number');
}

function guardsFor(prototype: object): PropertyDescriptorMap {
  let guards = guardsByPrototype.get(prototype);
  if (!guards) {
    const parent = Object.getPrototypeOf(prototype);
    const mutators = Object.getOwnPropertyNames(prototype).filter((name) => MUTATOR.test(name));
    guards = {
      ...(parent && guardsFor(parent)),
      ...Object.fromEntries(mutators.map((name) => [name, { value: refusing(name) }])),
    };
    guardsByPrototype.set(prototype, guards as PropertyDescriptorMap);
  }
  return guards as PropertyDescriptorMap;
}

function refusing(method: string): (this: object) => never {
  return function () {
    throw new TypeError(
      `Cannot call ${method}() on this ${this.constructor.name}: what a function captures is read-only on executors`,
    );
  };
}
