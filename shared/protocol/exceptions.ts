/** A failure under the name of a Java exception class, since that name is what Hadoop's clients act on. */
export class HadoopError extends Error {
  constructor(
    readonly className: string,
    message: string,
  ) {
    super(message);
    this.name = className.slice(className.lastIndexOf('.') + 1);
  }
}

/** Call it to make an error of this class. `is` tests for exactly this class, from either end of the wire. */
export interface ExceptionClass {
  (message: string): HadoopError;
  readonly className: string;
  is(thrown: unknown): boolean;
}

export function exceptionClass(className: string): ExceptionClass {
  return Object.assign((message: string) => new HadoopError(className, message), {
    className,
    is: (thrown: unknown) => thrown instanceof HadoopError && thrown.className === className,
  });
}

export const IOException = exceptionClass('java.io.IOException');
export const FileNotFoundException = exceptionClass('java.io.FileNotFoundException');
export const IllegalArgumentException = exceptionClass('java.lang.IllegalArgumentException');
export const UnsupportedOperationException = exceptionClass('java.lang.UnsupportedOperationException');
export const HadoopIllegalArgumentException = exceptionClass(
  'org.apache.hadoop.HadoopIllegalArgumentException',
);
export const AccessControlException = exceptionClass('org.apache.hadoop.security.AccessControlException');
export const InvalidToken = exceptionClass('org.apache.hadoop.security.token.SecretManager$InvalidToken');
export const RetriableException = exceptionClass('org.apache.hadoop.ipc.RetriableException');
export const StandbyException = exceptionClass('org.apache.hadoop.ipc.StandbyException');
