import type { ExceptionClass } from '../../../shared/protocol/exceptions.ts';
import type { Printer } from '../dfs/output.ts';
import { EXIT_FAILURE } from './arguments.ts';

/** Says which thing is missing, if the error is one of these, and otherwise throws it on. */
export function reportMissing(
  output: Printer,
  error: unknown,
  id: string,
  things: Readonly<Record<string, ExceptionClass>>,
): number {
  const [thing] = Object.entries(things).find(([, exception]) => exception.is(error)) ?? [];
  if (thing === undefined) throw error;
  output.print(`${thing} with id '${id}' doesn't exist in RM or Timeline Server.`);
  return EXIT_FAILURE;
}
