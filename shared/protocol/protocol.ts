import type { Decoded, Encodable, Message } from './schema.ts';

export interface Method<Request extends Message = Message, Response extends Message = Message> {
  readonly request: Request;
  readonly response: Response;
}

export type Methods = Readonly<Record<string, Method>>;

/** An RPC interface: the name that a client sends, and its methods. */
export interface Protocol<M extends Methods = Methods> {
  readonly name: string;
  readonly methods: M;
}

export function method<Request extends Message, Response extends Message>(
  request: Request,
  response: Response,
): Method<Request, Response> {
  return { request, response };
}

export function protocol<M extends Methods>(name: string, methods: M): Protocol<M> {
  return { name, methods };
}

export type MethodName<P extends Protocol> = keyof P['methods'] & string;
/** A request as its caller writes it. */
export type Argument<P extends Protocol, K extends MethodName<P>> = Encodable<P['methods'][K]['request']>;
/** A request as its handler reads it. */
export type Request<P extends Protocol, K extends MethodName<P>> = Decoded<P['methods'][K]['request']>;
/** A response as its handler writes it. */
export type Answer<P extends Protocol, K extends MethodName<P>> = Encodable<P['methods'][K]['response']>;
/** A response as its caller reads it. */
export type Response<P extends Protocol, K extends MethodName<P>> = Decoded<P['methods'][K]['response']>;
