import picomatch from 'picomatch';
import type { Host } from '../../../shared/host/host.ts';
import { nextTurn, sleep } from '../../../shared/host/time.ts';
import { HadoopError } from '../../../shared/protocol/exceptions.ts';
import { ClientProtocol } from '../../../shared/protocol/hdfs/client-protocol.ts';
import type { Protocol } from '../../../shared/protocol/protocol.ts';
import type { Call, Service } from '../../../shared/rpc/service.ts';
import type { CallEffect, CallRule, Conditions, Referee } from './conditions.ts';

/** The fields in which requests name files. */
const PATH_FIELDS = ['src', 'sources', 'dst', 'path', 'target', 'filename', 'snapshotRoot'];

type Invocation = Readonly<{
  protocol: Protocol;
  method: string;
  request: Readonly<Record<string, unknown>>;
  call: Call;
  host: Host;
  /** Runs the real handler. */
  handle(): unknown;
}>;

/** The one RPC interceptor. */
export class FaultyCalls {
  #rules: readonly (CallRule & Readonly<{ isFor(invocation: Invocation): boolean }>)[] = [];

  constructor(private readonly referee: Referee) {}

  impose({ rules }: Conditions): void {
    this.#rules = rules.map((rule) => ({ ...rule, isFor: selectorOf(rule) }));
  }

  around({ protocol, handlers }: Service, host: Host): Service {
    this.referee.serves(
      Object.entries(protocol.methods).map(([name, { request }]) => ({
        name,
        namesPaths: request.fields.some((field) => PATH_FIELDS.includes(field.name)),
      })),
    );
    const intercepted = Object.entries(handlers).map(([method, handle]) => [
      method,
      (request: never, call: Call): unknown =>
        this.#rules.length === 0
          ? handle(request, call)
          : this.#run({ protocol, method, request, call, host, handle: () => handle(request, call) }),
    ]);
    return { protocol, handlers: Object.fromEntries(intercepted) };
  }

  /** Each rule gets its turn, if the ones before it let the call go on, and it still stands by then. */
  #run(invocation: Invocation, seenIds: readonly number[] = []): unknown {
    const rule = this.#rules.find(({ id, isFor }) => !seenIds.includes(id) && isFor(invocation));
    if (!rule) return invocation.handle();
    const proceed = (): unknown => this.#run(invocation, [...seenIds, rule.id]);
    return this.referee
      .hits(rule.id)
      .then((acts) => (acts ? interfere(rule.effect, invocation, proceed) : proceed()));
  }
}

function selectorOf({ method, path, stage }: CallRule): (invocation: Invocation) => boolean {
  if (method === undefined) return ({ protocol }) => protocol === ClientProtocol;
  const pattern = path ?? stage;
  if (pattern === undefined) return (invocation) => invocation.method === method;
  const fields = path === undefined ? ['stage'] : PATH_FIELDS;
  const matches = picomatch(pattern, { dot: true, nocase: path === undefined });
  return ({ method: called, request }) =>
    called === method &&
    fields.flatMap((field) => request[field]).some((value) => typeof value === 'string' && matches(value));
}

async function interfere(
  effect: CallEffect,
  { call, host }: Invocation,
  proceed: () => unknown,
): Promise<unknown> {
  switch (effect.kind) {
    case 'throw':
      throw new HadoopError(effect.className, effect.message);
    case 'delay':
      return sleep(host.clock, effect.delayMs).then(proceed);
    case 'trigger':
      // By way of the node's clock: never if the fault has killed the node, and late if it has paused it.
      return nextTurn(host.clock).then(proceed);
    case 'drop-reply':
      try {
        return await proceed();
      } finally {
        // A client that heard nothing would wait for ever, so the connection goes with the reply.
        call.caller.hangUp();
      }
  }
}
