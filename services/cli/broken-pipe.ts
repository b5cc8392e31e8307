import { hasCode } from '../../shared/util/errors.ts';

/** For errors of standard output. A reader that has seen enough, such as `head`, is no failure of ours. */
export function exitOnBrokenPipe(error: Error): void {
  if (!hasCode(error, 'EPIPE')) throw error;
  process.exit();
}
