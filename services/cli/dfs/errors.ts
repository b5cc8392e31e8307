import { asError } from '../../../shared/util/errors.ts';

/** A mistake in the command line. It ends the run, where any other error only ends the work on one path. */
export class UsageError extends Error {
  override readonly name = 'UsageError';
}

/** Takes whatever `parse` refuses for a mistake in the command line. */
export function asUsage<T>(parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    throw new UsageError(asError(error).message);
  }
}

/** A failure in FsShell's words: `` `/a': Is a directory``. */
export class PathError extends Error {
  override readonly name = 'PathError';

  constructor(
    path: string,
    readonly reason: string,
    target?: string,
  ) {
    super(`${quoted(path)}${target === undefined ? '' : ` to ${quoted(target)}`}: ${reason}`);
  }
}

export const Reason = {
  missing: 'No such file or directory',
  exists: 'File exists',
  isDirectory: 'Is a directory',
  notDirectory: 'Is not a directory',
  unknown: 'Input/output error',
} as const;

export function quoted(path: string): string {
  return `\`${path}'`;
}
