import { readFileSync } from 'node:fs';
import { Socket } from 'node:net';
import path, { basename } from 'node:path';
import { promisify } from 'node:util';
import * as fc from 'fast-check';
import { Heap } from 'heap-js';
import { Level } from 'level';
import picomatch from 'picomatch';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import * as YAML from 'yaml';
import { z } from 'zod';
import { travelsAs } from '../../../services/engine/code.ts';
import { createCodePacker } from '../../../services/engine/edge/code/packer.ts';
import { startExecutor } from './executor-process.ts';
import { explode, RATE, scale } from './fixtures/helpers.ts';

const packer = createCodePacker();
const executor = startExecutor();
afterAll(() => executor.stop());

const remotely = (fn, ...args) => executor.call(packer.pack(fn), ...args);

function lineOf(file, text) {
  const lines = readFileSync(path.join(import.meta.dirname, file), 'utf8').split('\n');
  return lines.findIndex((line) => line.includes(text)) + 1;
}

class Shape {
  static made = 'never';
  static describe(shape) {
    return `${shape.constructor.name} of ${shape.area}`;
  }
  get area() {
    return 0;
  }
}

/** Each gives a function of one number, which must answer on the executor as it does here. */
const travellers = {
  'constants and helpers': () => {
    const factor = 7;
    const helper = (x) => x + factor;
    return (x) => x * factor + helper(x);
  },
  'the innermost of two variables with one name': () => {
    const make = (RATE) => (x) => x * RATE;
    return make(100);
  },
  'two closures of the same code': () => {
    const adder = (n) => (x) => x + n;
    const [one, ten] = [adder(1), adder(10)];
    return (x) => [one(x), ten(x)];
  },
  'mutual recursion': () => {
    function isEven(n) {
      return n === 0 || isOdd(n - 1);
    }
    function isOdd(n) {
      return n !== 0 && isEven(n - 1);
    }
    return isEven;
  },
  'a function that calls itself': () =>
    function factorial(n) {
      return n < 2 ? 1 : n * factorial(n - 1);
    },
  'only what it uses, beside a closure that holds a socket': () => {
    const [socket, offset] = [new Socket(), 2];
    onTestFinished(() => void socket.destroy());
    return (x) => x + offset;
  },
  'defaults of parameters': () => {
    const fallback = 9;
    return (x, { y = fallback } = {}) => x + y;
  },
  'async functions and generators': () => {
    function* upTo(n) {
      for (let i = 0; i < n; i++) yield i;
    }
    async function* doubled(items) {
      for (const item of items) yield item * 2;
    }
    return async (x) => {
      const all = [];
      for await (const item of doubled(upTo(x))) all.push(item);
      return all;
    };
  },
  'methods, accessors and symbol keys': () => {
    const range = {
      from: 2,
      get to() {
        return this.from + 3;
      },
      *[Symbol.iterator]() {
        for (let i = this.from; i < this.to; i++) yield i;
      },
      [Symbol.for('tag')]: 'tagged',
    };
    return () => [...range, range[Symbol.for('tag')]];
  },
  "a function's name and properties": () => {
    const limit = (x) => Math.min(x, limit.most);
    limit.most = 4;
    return (x) => [limit(x), limit.name];
  },
  'a subclass with private members, and a static field that has changed': () => {
    const Base = Shape;
    class Square extends Base {
      static count = 0;
      #side;
      constructor(side) {
        super();
        this.#side = side;
      }
      get area() {
        return super.area + this.#side ** 2;
      }
    }
    Square.count = 12;
    return (x) => [Square.describe(new Square(x)), Square.count, Square.made, new Square(x) instanceof Shape];
  },
  'a class whose static code is not run again': () => {
    let runs = 0;
    class Ticket {
      static first = ++runs;
      static {
        runs += 10;
      }
      number = Ticket.first;
    }
    return () => [new Ticket().number, runs];
  },
  'a prototype that was patched': () => {
    class Greeter {
      greet() {
        return 'original';
      }
    }
    Greeter.prototype.greet = () => 'patched';
    Greeter.prototype.extra = 5;
    return () => [new Greeter().greet(), new Greeter().extra];
  },
  'constructor functions': () => {
    function Animal(legs) {
      this.legs = legs;
    }
    Animal.prototype.feet = function () {
      return this.legs;
    };
    function Dog() {
      Animal.call(this, 4);
    }
    Object.setPrototypeOf(Dog.prototype, Animal.prototype);
    return () => [new Dog().feet(), new Dog() instanceof Animal];
  },
  "an instance of the user's class": () => {
    class Circle extends Shape {
      radius = 2;
      get area() {
        return 3 * this.radius ** 2;
      }
    }
    const circle = new Circle();
    return () => [Shape.describe(circle), circle instanceof Circle];
  },
  'data of every kind': () => {
    const data = {
      numbers: [-0, Number.NaN, 2n ** 70n],
      holes: new Array(3),
      text: '\ud800',
      match: /(?<first>b)/.exec('abc'),
      map: new Map([[{ a: 1 }, new Set([new Date(5)])]]),
      floats: new Float64Array([1.5, 2.5, 3.5]).subarray(1),
      buffer: Buffer.from('bytes'),
      bare: Object.assign(Object.create(null), { a: 1 }),
      odd: JSON.parse('{"__proto__": 1}'),
    };
    return () => [data, data.buffer.toString(), Object.getPrototypeOf(data.bare), data.floats.byteOffset];
  },
  'a global pattern': () => {
    const vowels = /[aeiou]/g;
    return () => 'education'.replace(vowels, '_');
  },
  'shared and circular objects': () => {
    const node = { name: 'a' };
    node.self = node;
    const alias = node;
    return () => [node.self.self.name, alias === node];
  },
  'a long linked list': () => {
    let list = null;
    for (let i = 0; i < 20_000; i++) list = { next: list };
    return () => {
      let length = 0;
      for (let link = list; link; link = link.next) length++;
      return length;
    };
  },
  'built-ins under other names': () => {
    const { sqrt } = Math;
    const [hasOwn, Text, iterator] = [Object.prototype.hasOwnProperty, String, Symbol.iterator];
    return (x) => [sqrt(x), hasOwn.call({ x }, 'x'), Text(x), iterator in [], typeof window];
  },
  'a built-in as the function itself': () => Math.sqrt,
  'a global that the job made': () => {
    globalThis.jobLimit = 42;
    onTestFinished(() => void Reflect.deleteProperty(globalThis, 'jobLimit'));
    return (x) => x + jobLimit;
  },
  "imports from the user's files": () => (x) => scale(x) + RATE,
  "imports from Node's modules": () => (x) => [basename(`/a/${x}`), path.posix.join('a', 'b')],
  'a CommonJS package': () => (x) => [picomatch('*.txt')(`${x}.txt`), YAML.parse(`a: ${x}`)],
  'an ES module package': () => (x) => [z.string().safeParse(x).error.issues[0].message, z.number().parse(x)],
  'a package with a native addon, from where it is installed': () => () => typeof Level.destroy,
  "a subclass of a package's class": () => {
    class Smallest extends Heap {}
    return (x) => {
      const heap = new Smallest();
      heap.push(x, 1, 9);
      return [heap.pop(), heap instanceof Heap];
    };
  },
};

describe('a function brings along', () => {
  test.each(Object.entries(travellers))('%s', async (_name, make) => {
    const fn = make();
    expect(await remotely(fn, 5)).toEqual(await fn(5));
  });

  test('any plain data', async () => {
    const everything = {
      withBigInt: true,
      withDate: true,
      withMap: true,
      withSet: true,
      withTypedArray: true,
    };
    await fc.assert(
      fc.property(fc.anything(everything), async (value) => {
        expect(await remotely(() => value)).toEqual(value);
      }),
      { seed: 1 },
    );
  });

  test('the values of the moment it is packed', async () => {
    let round = 1;
    const fn = () => round;
    const first = packer.pack(fn);
    round = 2;
    expect([await executor.call(first), await remotely(fn)]).toEqual([1, 2]);
  });

  test('an engine object, as a reference', async () => {
    const broadcast = {
      socket: new WeakMap(),
      [travelsAs]: () => ({ kind: 'reference', reference: { id: 7 } }),
    };
    expect(await remotely(() => broadcast.value)).toBe('resolved 7');
  });
});

/** Each gives a function, and what its refusal must say. */
const refusals = {
  'a socket inside an object': () => {
    const config = { pools: [{ 'main db': new Socket() }] };
    return [() => config, '`config.pools[0]["main db"]`, which is an instance of Socket'];
  },
  "an instance of a package's class": () => {
    const heap = new Heap();
    return [() => heap.size(), '`heap`, which is an instance of Heap'];
  },
  'an instance with private members': () => {
    class Counter {
      #count = 1;
      get count() {
        return this.#count;
      }
    }
    const counter = new Counter();
    return [() => counter.count, '`counter`, which is an instance of Counter, whose #private members'];
  },
  'a private static field': () => {
    class Ids {
      static #next = 0;
      id = Ids.#next;
    }
    return [() => new Ids(), 'has the private static field #next'];
  },
  'a computed member name': () => {
    const name = 'run';
    class Job {
      [name]() {}
    }
    return [() => new Job(), 'has a member with a computed name'];
  },
  'a promise': () => {
    const pending = Promise.resolve(1);
    return [() => pending, '`pending`, which is an instance of Promise'];
  },
  'an iterator': () => {
    const items = [1].values();
    return [() => items.next(), '`items`, which is an iterator'];
  },
  'a proxy': () => {
    const spy = new Proxy({}, {});
    return [() => spy, '`spy`, which is a Proxy'];
  },
  'a unique symbol': () => {
    const missing = Symbol('missing');
    return [() => missing, '`missing`, which is the unique Symbol(missing)'];
  },
  'a bound function': () => {
    const bound = scale.bind(null);
    return [() => bound(1), '`bound`, which is a bound or native function'];
  },
  'a function that Node made': () => {
    const wait = promisify((done) => done());
    return [() => wait(), '`wait`, which is a function that Node.js made'];
  },
  'an assignment': () => {
    let total = 0;
    return [(x) => (total += x), '`total`, which it assigns to'];
  },
  'a write into captured data': () => {
    const totals = new Int32Array(2);
    return [(x) => totals[x]++, '`totals`, which it writes to'];
  },
  'an unknown name': () => [() => nowhere, '`nowhere`, which is not defined'],
  'an outer this': function () {
    return [() => this.factor, 'uses the `this` of the code around it'];
  },
  'a function whose name now means another': () => {
    const depth = { original: undefined };
    depth.original = function depth(n) {
      return n && depth(n - 1);
    };
    return [(n) => depth.original(n), 'calls itself `depth`'];
  },
  "the driver's environment": () => [() => process.env.HOME, '`process`, which is different on an executor'],
  "the driver's global object": () => [() => globalThis.settings, 'Copy its `settings` into a constant'],
  'a patched built-in': () => {
    const { random } = Math;
    Math.random = () => 0.5;
    onTestFinished(() => {
      Math.random = random;
    });
    return [() => Math.random(), '`Math`, which the job has changed on the driver alone'];
  },
  'an engine object that stays on the driver': () => {
    const words = { [travelsAs]: () => ({ kind: 'refused', reason: 'is an RDD' }) };
    return [() => words.count(), '`words`, which is an RDD.'];
  },
};

describe('packing refuses', () => {
  test.each(Object.entries(refusals))('%s', (_name, make) => {
    const [fn, message] = make();
    expect(() => packer.pack({ steps: [fn] })).toThrow(message);
    expect(() => packer.pack(fn)).toThrow(/^The function at .*shipping\.test\.ts:\d+ /);
  });

  test('a variable that has no value yet', () => {
    expect(() => packer.pack(() => late)).toThrow('`late`, which has no value yet');
    const late = 1;
  });

  test('at the place of the helper that is at fault', () => {
    const cache = new WeakMap();
    const lookUp = (key) => cache.get(key);
    const line = lineOf('shipping.test.ts', 'const lookUp =');
    expect(() => packer.pack((key) => lookUp(key))).toThrow(`shipping.test.ts:${line} uses \`cache\``);
  });
});

describe('on the executor', () => {
  const addTo = (collection) => collection.add(1);
  const changes = {
    array: [['a'], (array) => array.push('b')],
    'array of numbers': [[2, 1], (array) => array.sort()],
    'nested object': [{ inner: {} }, (object) => Object.assign(object.inner, { a: 1 })],
    map: [new Map(), (map) => map.set(1, 2)],
    'map that serves as a cache': [new Map(), (map) => map.getOrInsertComputed(1, String)],
    'array of half-precision numbers': [Float16Array.of(1), (numbers) => numbers.fill(2)],
    set: [new Set(), addTo],
    date: [new Date(0), (date) => date.setFullYear(2000)],
    buffer: [Buffer.alloc(4), (buffer) => buffer.writeUInt8(1)],
  };

  test.each(Object.entries(changes))('a captured %s is read-only', async (_name, [value, change]) => {
    await expect(remotely(() => change(value))).rejects.toThrow(/read.only|not extensible/);
  });

  test("an error shows the user's files and lines", async () => {
    const failing = (x: number): number => {
      // Types and comments are gone from the code that runs.

      return x + explode();
    };
    const { message } = await remotely(failing, 1).catch((error) => error);
    expect(message).toContain(`helpers.ts:${lineOf('fixtures/helpers.ts', 'throw new')}:9`);
    expect(message).toContain(`shipping.test.ts:${lineOf('shipping.test.ts', 'return x + explode')}:18`);
  });

  test('process is the executor', async () => {
    expect(await remotely(() => [process.pid, globalThis.process.pid])).toEqual([executor.pid, executor.pid]);
  });

  test('no library is needed', () => {
    expect(executor.sourceFiles.filter((file) => file.includes('node_modules'))).toEqual([]);
  });
});
