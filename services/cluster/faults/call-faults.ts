import picomatch from 'picomatch';
import type { Host } from '../../../shared/host/host.ts';
import { sleep } from '../../../shared/host/time.ts';
import * as commonExceptions from '../../../shared/protocol/exceptions.ts';
import { ClientProtocol } from '../../../shared/protocol/hdfs/client-protocol.ts';
import * as hdfsExceptions from '../../../shared/protocol/hdfs/exceptions.ts';
import type { Protocol } from '../../../shared/protocol/protocol.ts';
import * as yarnExceptions from '../../../shared/protocol/yarn/exceptions.ts';
import type { Call, Service } from '../../../shared/rpc/service.ts';
import type { FaultOf } from './fault.ts';
import { InvalidFaultError } from './invalid-fault.ts';

const JAVA_CLASS = /^([A-Za-z_$][\w$]*\.)+[A-Za-z_$][\w$]*$/;
/** The fields in which requests name files. */
const PATH_FIELDS = ['src', 'dst', 'path', 'target', 'filename', 'snapshotRoot'];

/** Stands in for a call's handler. `proceed` runs the real one. */
export type Interference = (proceed: () => unknown, call: Call, host: Host) => unknown;

type Invocation = Readonly<{
  protocol: Protocol;
  method: string;
  request: Readonly<Record<string, unknown>>;
}>;

export type CallRule = Readonly<{ isFor(invocation: Invocation): boolean; interfere: Interference }>;

/** Hadoop's NameNode opens its port before it is ready, and until then answers its clients like this. */
export const stillStarting: CallRule = {
  isFor: ({ protocol }) => protocol === ClientProtocol,
  interfere: () => {
    throw commonExceptions.RetriableException('NameNode still not started');
  },
};

/** The one RPC interceptor. */
export class CallFaults {
  /** Oldest first. */
  readonly rules = new Set<CallRule>();
  /** All that any daemon serves, by their names in lower case. */
  readonly #methods = new Map<string, string>();

  around({ protocol, handlers }: Service, host: Host): Service {
    const intercepted = Object.entries(handlers).map(([method, handle]) => {
      this.#methods.set(method.toLowerCase(), method);
      return [
        method,
        (request: never, call: Call): unknown =>
          this.rules.size === 0
            ? handle(request, call)
            : this.#run({ protocol, method, request }, call, host, () => handle(request, call)),
      ];
    });
    return { protocol, handlers: Object.fromEntries(intercepted) };
  }

  /** Picks calls by their method, and by a pattern for a path that they name. */
  select(name: string, pattern: string | undefined): Pick<CallRule, 'isFor'> {
    const method = this.#methods.get(name.toLowerCase());
    if (!method) {
      const known = [...this.#methods.values()].sort().join(', ');
      throw new InvalidFaultError(`Unknown method "${name}". This cluster serves ${known}`);
    }
    if (pattern === undefined) return { isFor: (invocation) => invocation.method === method };
    if (!/^[/*]/.test(pattern))
      throw new InvalidFaultError(`The pattern ${pattern} matches no path: start it with /`);
    const matches = picomatch(pattern, { dot: true });
    return {
      isFor: ({ method: called, request }) =>
        called === method &&
        PATH_FIELDS.some((field) => typeof request[field] === 'string' && matches(request[field])),
    };
  }

  /** Each rule gets its turn, if the ones before it let the call go on, and it still stands by then. */
  #run(
    invocation: Invocation,
    call: Call,
    host: Host,
    handle: () => unknown,
    seen: readonly CallRule[] = [],
  ): unknown {
    const rule = [...this.rules].find((rule) => !seen.includes(rule) && rule.isFor(invocation));
    if (!rule) return handle();
    return rule.interfere(() => this.#run(invocation, call, host, handle, [...seen, rule]), call, host);
  }
}

export function interferenceOf({ method, throw: exception, delay }: FaultOf<'rpc'>): Interference {
  if (exception !== undefined) {
    const className = fullClassName(exception);
    return () => {
      throw new commonExceptions.HadoopError(className, `A fault was injected into ${method}`);
    };
  }
  if (delay !== undefined) return (proceed, _, { clock }) => sleep(clock, delay).then(proceed);
  // A client that heard nothing would wait for ever, so the connection goes with the reply.
  return async (proceed, { caller }) => {
    try {
      return await proceed();
    } finally {
      caller.hangUp();
    }
  };
}

function fullClassName(name: string): string {
  if (JAVA_CLASS.test(name)) return name;
  const known = Object.values({ ...commonExceptions, ...hdfsExceptions, ...yarnExceptions })
    .flatMap((exported) => ('className' in exported ? exported.className : []))
    .find((className) => className.split(/[.$]/).at(-1)?.toLowerCase() === name.toLowerCase());
  if (known) return known;
  throw new InvalidFaultError(`Unknown exception "${name}". Give its full name, such as java.io.IOException`);
}
