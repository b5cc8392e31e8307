import { asError } from '../../util/errors.ts';
import { SafeModeException } from './exceptions.ts';

/** How a NameNode, minidoop's or Apache's, says that it only waits for its DataNodes. */
export const ENDS_AUTOMATICALLY = 'Safe mode will be turned off automatically';

export function isStartUpSafeMode(error: unknown): boolean {
  return SafeModeException.is(error) && asError(error).message.includes(ENDS_AUTOMATICALLY);
}
