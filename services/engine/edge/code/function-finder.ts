import type { Debugger } from 'node:inspector';
import type { Inspector } from './inspector.ts';
import { Script } from './script.ts';

/** Whose code a function is. `native` includes bound functions, which have no source either. */
export type Author = 'user' | 'package' | 'node' | 'native';

export function authorOfUrl(url: string): Author {
  if (url.startsWith('node:')) return 'node';
  // The engine's own functions travel like the user's: bundling it for each stage would be a waste.
  return /\/node_modules\/(?!.*\bminidoop\/dist\/)/.test(url) ? 'package' : 'user';
}

/** Says where functions were written. Each question to the inspector is asked once. */
export class FunctionFinder {
  readonly #inspector: Inspector;
  readonly #locations = new WeakMap<object, Debugger.Location | undefined>();
  readonly #scripts = new Map<string, Script>();

  constructor(inspector: Inspector) {
    this.#inspector = inspector;
  }

  authorOf(fn: object): Author {
    const location = this.#locationOf(fn);
    return location ? authorOfUrl(this.#inspector.script(location.scriptId).url) : 'native';
  }

  /** Undefined for a function without source. */
  find(fn: object): { text: string; script: Script; offset: number } | undefined {
    const location = this.#locationOf(fn);
    if (!location) return undefined;
    const text = sourceText(fn);
    const script = this.#script(location.scriptId);
    return { text, script, offset: script.offsetOf(text, location) };
  }

  #locationOf(fn: object): Debugger.Location | undefined {
    if (!this.#locations.has(fn)) this.#locations.set(fn, this.#inspector.locationOf(fn));
    return this.#locations.get(fn);
  }

  #script(id: string): Script {
    let script = this.#scripts.get(id);
    if (!script) {
      const source = this.#inspector.sourceOf(id);
      script = new Script(this.#inspector.script(id), source);
      this.#scripts.set(id, script);
    }
    return script;
  }
}

/** A class may have a static toString() of its own. */
export function sourceText(fn: object): string {
  return Function.prototype.toString.call(fn);
}
