import {
  exceptionClass,
  FileNotFoundException,
  HadoopError,
  HadoopIllegalArgumentException,
  IllegalArgumentException,
  UnsupportedOperationException,
} from '../../shared/protocol/exceptions.ts';
import { InvalidPathException } from '../../shared/protocol/hdfs/exceptions.ts';
import { RpcConnectionError } from '../../shared/rpc/client.ts';
import { asError } from '../../shared/util/errors.ts';

const RuntimeException = exceptionClass('java.lang.RuntimeException');
const ConnectException = exceptionClass('java.net.ConnectException');

const STATUS_BY_CLASS = new Map([
  [IllegalArgumentException.className, 400],
  [HadoopIllegalArgumentException.className, 400],
  [InvalidPathException.className, 400],
  [UnsupportedOperationException.className, 400],
  [FileNotFoundException.className, 404],
]);

/** The answer from which a Java client makes the exception again. */
export function failureOf(thrown: unknown): Readonly<{ status: number; json: object }> {
  const { className, message } = asException(thrown);
  // The rest of Hadoop's exceptions are IOExceptions, and the rest of Java's own are not.
  const status = STATUS_BY_CLASS.get(className) ?? (className.startsWith('java.lang.') ? 500 : 403);
  const exception = className.replace(/.*[.$]/, '');
  return { status, json: { RemoteException: { exception, javaClassName: className, message } } };
}

function asException(thrown: unknown): HadoopError {
  if (thrown instanceof HadoopError) return thrown;
  return (thrown instanceof RpcConnectionError ? ConnectException : RuntimeException)(
    asError(thrown).message,
  );
}
