import { exceptionClass, HadoopError, IOException } from '../protocol/exceptions.ts';
import { type ErrorDetail, ResponseHeader } from '../protocol/rpc.ts';
import type { Message } from '../protocol/schema.ts';
import { asError } from '../util/errors.ts';
import { frame, RPC_VERSION } from './framing.ts';

export const RpcServerException = exceptionClass('org.apache.hadoop.ipc.RpcServerException');
export const RpcNoSuchMethodException = exceptionClass('org.apache.hadoop.ipc.RpcNoSuchMethodException');
export const RpcNoSuchProtocolException = exceptionClass('org.apache.hadoop.ipc.RpcNoSuchProtocolException');

/** With a RetriableException, says that the call was not run. */
export const SERVER_TOO_BUSY = 'Server too busy';

/** What a response echoes of its request. */
export type CallTag = Readonly<{ callId: number; clientId?: Buffer; retryCount?: number }>;

export function successFrame<T>(
  { callId, clientId, retryCount }: CallTag,
  type: Message<unknown, T>,
  body: T,
): Buffer {
  return frame((writer) => {
    ResponseHeader.write(writer, {
      callId,
      status: 'SUCCESS',
      serverVersion: RPC_VERSION,
      clientId,
      retryCount,
    });
    type.write(writer, body);
  });
}

/** A `FATAL_` detail tells the client that the connection is over. */
export function failureFrame(
  { callId, clientId, retryCount }: CallTag,
  thrown: unknown,
  detail: ErrorDetail,
): Buffer {
  const { className, message } =
    thrown instanceof HadoopError ? thrown : IOException(asError(thrown).message);
  return frame((writer) => {
    ResponseHeader.write(writer, {
      callId,
      status: detail.startsWith('FATAL') ? 'FATAL' : 'ERROR',
      serverVersion: RPC_VERSION,
      exceptionClassName: className,
      errorMessage: message,
      errorDetail: detail,
      clientId,
      retryCount,
    });
  });
}
