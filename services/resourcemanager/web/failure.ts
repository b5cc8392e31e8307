import {
  AccessControlException,
  exceptionClass,
  HadoopError,
  IllegalArgumentException,
  UnsupportedOperationException,
} from '../../../shared/protocol/exceptions.ts';
import {
  ApplicationAttemptNotFoundException,
  ApplicationNotFoundException,
  ContainerNotFoundException,
} from '../../../shared/protocol/yarn/exceptions.ts';
import { asError } from '../../../shared/util/errors.ts';

export const BadRequestException = exceptionClass('org.apache.hadoop.yarn.webapp.BadRequestException');
export const NotFoundException = exceptionClass('org.apache.hadoop.yarn.webapp.NotFoundException');
export const NotAcceptableException = exceptionClass('javax.ws.rs.NotAcceptableException');
const ForbiddenException = exceptionClass('org.apache.hadoop.yarn.webapp.ForbiddenException');
const RuntimeException = exceptionClass('java.lang.RuntimeException');

const ABSENCES = [
  ApplicationNotFoundException,
  ApplicationAttemptNotFoundException,
  ContainerNotFoundException,
];

const STATUS_BY_CLASS = new Map([
  [BadRequestException.className, 400],
  [IllegalArgumentException.className, 400],
  [UnsupportedOperationException.className, 400],
  [ForbiddenException.className, 403],
  [NotFoundException.className, 404],
  [NotAcceptableException.className, 406],
]);

export function failureOf(thrown: unknown): Readonly<{ status: number; json: object }> {
  const { name: exception, className, message } = asWebException(thrown);
  const json = { RemoteException: { exception, message, javaClassName: className } };
  return { status: STATUS_BY_CLASS.get(className) ?? 500, json };
}

/** What the client protocol refuses is the request's fault. */
function asWebException(thrown: unknown): HadoopError {
  if (!(thrown instanceof HadoopError)) return RuntimeException(asError(thrown).message);
  const { className, message } = thrown;
  if (STATUS_BY_CLASS.has(className)) return thrown;
  if (ABSENCES.some((absence) => absence.is(thrown))) return NotFoundException(message);
  const isDenial = AccessControlException.is(thrown) || message.startsWith(AccessControlException.className);
  return (isDenial ? ForbiddenException : BadRequestException)(message);
}
