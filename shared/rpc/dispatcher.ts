import type { Reader } from 'protobufjs/minimal.js';
import type { Logger } from '../host/host.ts';
import { HadoopError } from '../protocol/exceptions.ts';
import type { Method } from '../protocol/protocol.ts';
import { MethodHeader } from '../protocol/rpc.ts';
import {
  failureFrame,
  RpcNoSuchMethodException,
  RpcNoSuchProtocolException,
  successFrame,
} from './responses.ts';
import type { Call, Service } from './service.ts';

type Route = Method & Readonly<{ name: string; handle(request: unknown, call: Call): unknown }>;

/** Turns a request into its response frame, by way of the method's handler. */
export class Dispatcher {
  readonly #routes: ReadonlyMap<string, ReadonlyMap<string, Route>>;

  constructor(
    services: readonly Service[],
    private readonly log: Logger,
  ) {
    this.#routes = new Map(services.map((entry) => [entry.protocol.name, routesOf(entry)]));
  }

  /** Throws only for a request that can't be decoded. Answers in the same turn if the handler does. */
  dispatch(body: Reader, call: Call): Buffer | Promise<Buffer> {
    const { protocol, method } = MethodHeader.read(body);
    const routes = this.#routes.get(protocol);
    if (!routes) {
      return failureFrame(
        call,
        RpcNoSuchProtocolException(`Unknown protocol: ${protocol}`),
        'ERROR_NO_SUCH_PROTOCOL',
      );
    }
    const route = routes.get(method);
    if (!route) {
      const message = `Unknown method ${method} called on ${protocol} protocol.`;
      this.log.warn({ protocol, method, user: call.caller.user }, 'unsupported call');
      return failureFrame(call, RpcNoSuchMethodException(message), 'ERROR_NO_SUCH_METHOD');
    }
    return this.#invoke(route, route.request.read(body), call);
  }

  #invoke(route: Route, request: unknown, call: Call): Buffer | Promise<Buffer> {
    try {
      const answer = route.handle(request, call);
      if (!(answer instanceof Promise)) return successFrame(call, route.response, answer as never);
      return answer
        .then((value) => successFrame(call, route.response, value as never))
        .catch((error) => this.#failure(route, call, error));
    } catch (error) {
      return this.#failure(route, call, error);
    }
  }

  #failure(route: Route, call: Call, error: unknown): Buffer {
    if (!(error instanceof HadoopError))
      this.log.error({ err: error, method: route.name }, 'call failed unexpectedly');
    return failureFrame(call, error, 'ERROR_APPLICATION');
  }
}

function routesOf({ protocol, handlers }: Service): Map<string, Route> {
  const routes = Object.entries(protocol.methods).flatMap(([name, method]): [string, Route][] => {
    const handle = handlers[name] as Route['handle'] | undefined;
    return handle ? [[name, { ...method, name, handle }]] : [];
  });
  return new Map(routes);
}
