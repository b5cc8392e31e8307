import { digest } from '../../../../shared/util/digest.ts';
import type { FunctionCode, ScriptOrigin } from './shipment.ts';

export interface CompiledFunction {
  readonly fn: object;
  /** Gives the function its variables, in the order of their names. They may refer back to it. */
  bind(values: readonly unknown[]): void;
}

type Factory = (this: unknown) => Generator<object, void, readonly unknown[]>;

// Unlike node:vm, eval lets the code call import(), and has Node read its source map.
// biome-ignore lint/security/noGlobalEval: running the driver's code is what an executor is for
const evaluateGlobally: (code: string) => unknown = globalThis.eval;

/**
 * The wrapper is a generator so that the function can exist before its variables have values, as mutual
 * recursion needs, while they are still plain constants, which V8 optimises as well as it did the originals.
 */
export function compile(
  code: FunctionCode,
  origin: ScriptOrigin,
  variableNames: readonly string[],
  superclass: unknown,
): CompiledFunction {
  const [open, close] = code.isMethod ? ['({', '})'] : ['(', ')'];
  const head = `(function* () { 'use strict'; const [${variableNames.join(', ')}] = yield ${open}`;
  // The text goes where it was in its script, so that the script's line numbers and source map still hold.
  const padding = '\n'.repeat(code.line + (origin.sourceMap ? 1 : 0)) + ' '.repeat(code.column);
  const factory = evaluateGlobally(
    `${head}${padding}${code.text}${close}; })\n${originComments(origin)}`,
  ) as Factory;

  const generator = factory.call(superclass ?? null);
  const made = generator.next().value as object;
  return { fn: code.isMethod ? onlyMethodOf(made) : made, bind: (values) => void generator.next(values) };
}

function originComments({ url, sourceMap }: ScriptOrigin): string {
  if (!sourceMap) return magicComment('sourceURL', url);
  // The wrapper takes a line of its own, which keeps the columns of a minified script's only line.
  const json = Buffer.from(JSON.stringify({ ...sourceMap, mappings: `;${sourceMap.mappings}` }));
  // Node keeps one map for each URL.
  const uniqueUrl = `${url}#${digest('md5', json).toString('hex')}`;
  const mapUrl = `data:application/json;base64,${json.toString('base64')}`;
  return magicComment('sourceURL', uniqueUrl) + magicComment('sourceMappingURL', mapUrl);
}

/** Written out in one piece, such a comment would be taken by tools for this file's own. */
function magicComment(name: string, value: string): string {
  return `//# ${name}=${value}\n`;
}

function onlyMethodOf(holder: object): object {
  const [key = ''] = Reflect.ownKeys(holder);
  const { value, get, set } = Object.getOwnPropertyDescriptor(holder, key) ?? {};
  return value ?? get ?? set;
}
