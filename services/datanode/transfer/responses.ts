import { type Channel, OperationError } from '../../../shared/hdfs/transfer/channel.ts';
import { ChecksumException } from '../../../shared/hdfs/transfer/checksums.ts';
import { InvalidToken, UnsupportedOperationException } from '../../../shared/protocol/exceptions.ts';
import { OperationResponse, type Status } from '../../../shared/protocol/hdfs/transfer.ts';
import { asError } from '../../../shared/util/errors.ts';

export function statusOf(error: unknown): Status {
  if (InvalidToken.is(error)) return 'ERROR_ACCESS_TOKEN';
  if (ChecksumException.is(error)) return 'ERROR_CHECKSUM';
  if (UnsupportedOperationException.is(error)) return 'ERROR_UNSUPPORTED';
  const { cause } = asError(error);
  return cause instanceof OperationError ? cause.response.status : 'ERROR';
}

export function accept(channel: Channel, details: Partial<OperationResponse> = {}): void {
  // Go's client reads five bytes before it parses any, and a bare status has only three.
  channel.send(OperationResponse, { status: 'SUCCESS', firstBadLink: '', ...details });
}

/** Clients take an empty `firstBadLink` to mean the node that they dialled. */
export function refuse(channel: Channel, error: unknown, firstBadLink = ''): void {
  channel.send(OperationResponse, { status: statusOf(error), firstBadLink, message: String(error) });
  channel.end();
}
