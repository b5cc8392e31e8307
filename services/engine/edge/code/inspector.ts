// All that is asked of V8's inspector. A session inside the process answers at once and opens no port.
import { type Debugger, type Runtime, Session } from 'node:inspector';
import { invariant } from '../../../../shared/util/errors.ts';

/** The variables of one scope. Reading one that is not initialised yet throws a ReferenceError. */
export type Scope = Readonly<Record<string, unknown>>;

const OBJECT_GROUP = 'minidoop';

export class Inspector {
  readonly #session = new Session();
  /** The protocol knows objects only by id. Live values pass through this one in both directions. */
  readonly #mailbox: { value?: unknown } = {};
  readonly #mailboxId: string | undefined;
  readonly #scripts = new Map<string, Debugger.ScriptParsedEventDataType>();

  constructor() {
    this.#session.connect();
    this.#session.on('Debugger.scriptParsed', ({ params }) => this.#scripts.set(params.scriptId, params));
    this.#mailboxId = this.#idThroughGlobal(this.#mailbox);
    this.#checkScopesAreReadable();
  }

  /** Undefined for a native or bound function. */
  locationOf(fn: object): Debugger.Location | undefined {
    return this.#withInternal(fn, '[[FunctionLocation]]', (location) => location?.value);
  }

  /** Innermost first, and without the global object. */
  scopesOf(fn: object): Scope[] {
    return this.#withInternal(fn, '[[Scopes]]', (scopes) => {
      this.#post('Runtime.callFunctionOn', {
        objectId: this.#mailboxId,
        functionDeclaration: 'function (scopes) { this.value = Array.from(scopes); }',
        arguments: [{ objectId: scopes?.objectId }],
      });
      const found = this.#mailbox.value as { description: string; object: Scope }[];
      return found.filter(({ description }) => description !== 'Global').map(({ object }) => object);
    });
  }

  /** Every script that the process has loaded, oldest first. */
  scripts(): Debugger.ScriptParsedEventDataType[] {
    this.#withDebugger(() => {});
    return [...this.#scripts.values()].sort((a, b) => Number(a.scriptId) - Number(b.scriptId));
  }

  script(scriptId: string): Debugger.ScriptParsedEventDataType {
    if (!this.#scripts.has(scriptId)) this.#withDebugger(() => {});
    const script = this.#scripts.get(scriptId);
    invariant(script, "a live function's script is known to the debugger");
    return script;
  }

  sourceOf(scriptId: string): string {
    return this.#withDebugger(
      () =>
        this.#post<Debugger.GetScriptSourceReturnType>('Debugger.getScriptSource', { scriptId }).scriptSource,
    );
  }

  /** Enabling reports every script. Left enabled, the debugger would slow the driver down. */
  #withDebugger<T>(work: () => T): T {
    this.#post('Debugger.enable');
    try {
      return work();
    } finally {
      this.#post('Debugger.disable');
    }
  }

  #withInternal<T>(fn: object, name: string, read: (internal: Runtime.RemoteObject | undefined) => T): T {
    this.#mailbox.value = fn;
    try {
      const { result } = this.#post<Runtime.CallFunctionOnReturnType>('Runtime.callFunctionOn', {
        objectId: this.#mailboxId,
        functionDeclaration: 'function () { return this.value; }',
        objectGroup: OBJECT_GROUP,
      });
      const { internalProperties } = this.#post<Runtime.GetPropertiesReturnType>('Runtime.getProperties', {
        objectId: result.objectId,
        ownProperties: true,
      });
      return read(internalProperties?.find((property) => property.name === name)?.value);
    } finally {
      this.#mailbox.value = undefined;
      this.#post('Runtime.releaseObjectGroup', { objectGroup: OBJECT_GROUP });
    }
  }

  #idThroughGlobal(value: object): string | undefined {
    const name = '__minidoopMailbox';
    Reflect.set(globalThis, name, value);
    const { result } = this.#post<Runtime.EvaluateReturnType>('Runtime.evaluate', { expression: name });
    Reflect.deleteProperty(globalThis, name);
    return result.objectId;
  }

  /** The shape of [[Scopes]] is V8's own affair. If it ever changes, no job may run on a guess. */
  #checkScopesAreReadable(): void {
    const marker = {};
    const [innermost] = this.scopesOf(() => marker);
    if (!Object.values(innermost ?? {}).includes(marker)) {
      throw new Error(
        `minidoop can't read the variables that functions capture on Node.js ${process.version}`,
      );
    }
  }

  #post<Result>(method: string, params?: object): Result {
    let answer: { error: Error | null; result: unknown } | undefined;
    this.#session.post(method, params, (error, result) => {
      answer = { error, result };
    });
    invariant(answer, 'an in-process inspector session answers at once');
    if (answer.error) throw answer.error;
    return answer.result as Result;
  }
}
