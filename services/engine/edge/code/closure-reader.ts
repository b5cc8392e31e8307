import { type Dependencies, type FreeVariable, findDependencies } from './free-variables.ts';
import type { FunctionFinder } from './function-finder.ts';
import { type FunctionSyntax, parseFunction } from './function-syntax.ts';
import { checkMeansTheSameEverywhere, isStandardGlobal } from './globals.ts';
import type { Inspector, Scope } from './inspector.ts';
import { CannotShipError, CREATE_IT_INSIDE, refuse, type Trail, Unshippable } from './refusal.ts';
import type { Script } from './script.ts';

export interface Capture {
  readonly variable: FreeVariable;
  readonly value: unknown;
  readonly trail: Trail;
}

/** A function taken apart: its code, and the present value of each outside variable that the code uses. */
export interface Closure {
  readonly text: string;
  readonly form: FunctionSyntax['form'];
  readonly script: Script;
  readonly offset: number;
  readonly captures: readonly Capture[];
}

type Analysis = Dependencies & Pick<FunctionSyntax, 'text' | 'form'>;

const ON_THE_EXECUTOR = Symbol('needs no shipping');

export class ClosureReader {
  readonly #inspector: Inspector;
  readonly #finder: FunctionFinder;
  readonly #analyses = new Map<string, Analysis>();

  constructor(inspector: Inspector, finder: FunctionFinder) {
    this.#inspector = inspector;
    this.#finder = finder;
  }

  read(fn: object, trail: Trail): Closure {
    const author = this.#finder.authorOf(fn);
    if (author === 'node') throw new Unshippable(`is a function that Node.js made. ${CREATE_IT_INSIDE}`);
    const found = this.#finder.find(fn);
    if (!found)
      throw new Unshippable('is a bound or native function. Write an arrow function that makes the call');

    const { script, offset } = found;
    const place = (): string => script.original(offset).place;
    const internals: Trail | undefined =
      author === 'package' ? { kind: 'packageInternals', of: trail } : undefined;
    try {
      const { text, form, variables, selfName } = this.#analyse(found.text);
      // Asking for scopes is most of what packing costs, and many functions use only their parameters.
      const scopes = selfName || variables.length > 0 ? this.#inspector.scopesOf(fn) : [];
      if (selfName) checkNameStillMeans(fn, selfName, scopes);
      const captures = variables.flatMap((variable) => {
        const name = (): string => script.original(offset + variable.offset).name ?? variable.name;
        const trail = internals ?? { kind: 'variable', site: () => ({ place: place(), name: name() }) };
        return this.#capture(variable, scopes, trail) ?? [];
      });
      return { text, form, script, offset, captures };
    } catch (error) {
      if (!(error instanceof Unshippable)) throw error;
      if (internals) throw refuse(internals, error.message);
      throw new CannotShipError(`The function at ${place()} ${error.message}.`);
    }
  }

  #analyse(text: string): Analysis {
    let analysis = this.#analyses.get(text);
    if (!analysis) {
      const syntax = parseFunction(text);
      analysis = { text: syntax.text, form: syntax.form, ...findDependencies(syntax) };
      this.#analyses.set(text, analysis);
    }
    return analysis;
  }

  #capture(variable: FreeVariable, scopes: readonly Scope[], trail: Trail): Capture | undefined {
    try {
      const value = this.#valueOf(variable, scopes);
      return value === ON_THE_EXECUTOR ? undefined : { variable, value, trail };
    } catch (error) {
      throw error instanceof Unshippable ? refuse(trail, error.message) : error;
    }
  }

  #valueOf(variable: FreeVariable, scopes: readonly Scope[]): unknown {
    const { name } = variable;
    if (name === 'eval' || name === 'arguments')
      throw new Unshippable('depends on the code around the function');
    if (variable.isAssigned) {
      throw new Unshippable('it assigns to. The driver would never see the change: return the value instead');
    }
    const scope = scopes.find((candidate) => Object.hasOwn(candidate, name));
    if (!scope && !(name in globalThis)) {
      if (variable.isOnlyProbed) return ON_THE_EXECUTOR;
      throw new Unshippable('is not defined');
    }
    const value = readVariable(scope ?? globalThis, name);
    checkMeansTheSameEverywhere(value, variable);
    if (scope || !isStandardGlobal(name)) return value;
    this.#checkIsUnpatched(value, variable);
    return ON_THE_EXECUTOR;
  }

  /** An executor has the original of a built-in that the job replaced, say by a seeded `Math.random`. */
  #checkIsUnpatched(global: unknown, { name, members = new Set() }: FreeVariable): void {
    if (name === 'console') return;
    const used = [global, ...[...members].map((member) => Reflect.get(Object(global), member))];
    if (used.some((value) => typeof value === 'function' && this.#finder.authorOf(value) === 'user')) {
      throw new Unshippable('the job has changed on the driver alone. Use a function of its own instead');
    }
  }
}

function readVariable(scope: object, name: string): unknown {
  try {
    return Reflect.get(scope, name);
  } catch {
    throw new Unshippable('has no value yet. Declare it before the action that runs the function');
  }
}

/** After `f = memoize(f)`, the `f` inside the old function is the new one, but in a copy it would not be. */
function checkNameStillMeans(fn: object, name: string, scopes: readonly Scope[]): void {
  const scope = scopes.find((candidate) => Object.hasOwn(candidate, name));
  if (scope && readVariable(scope, name) !== fn) {
    throw new Unshippable(
      `calls itself \`${name}\`, which is also the name of another value. Rename one of them`,
    );
  }
}
