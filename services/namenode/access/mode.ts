import { ACTIONS, FsAction } from '../../../shared/protocol/hdfs/client/acls.ts';
import type { Access } from '../state/inode.ts';

export const STICKY_BIT = 0o1000;
/** The sticky bit, and rwx three times. */
export const MODE_BITS = 0o1777;

export function bitsOf(action: FsAction): number {
  return FsAction.values[action];
}

/** Of the lowest three bits. */
export function actionOf(bits: number): FsAction {
  return ACTIONS[bits & 7] ?? 'NONE';
}

/** Of the lowest three bits: `r-x`. */
export function formatBits(bits: number): string {
  return `${bits & 4 ? 'r' : '-'}${bits & 2 ? 'w' : '-'}${bits & 1 ? 'x' : '-'}`;
}

/** `ann:staff:rwxrwxrwt`, with `typeMark` before the mode. */
export function formatAccess({ owner, group, mode }: Access, typeMark = ''): string {
  const plain = formatBits(mode >> 6) + formatBits(mode >> 3) + formatBits(mode);
  const symbols = mode & STICKY_BIT ? plain.slice(0, -1) + (mode & 1 ? 't' : 'T') : plain;
  return `${owner}:${group}:${typeMark}${symbols}`;
}
