import type { Caller } from '../../../shared/rpc/service.ts';
import { formatAccess } from '../access/mode.ts';
import type { Access } from '../state/inode.ts';

/** One operation as it is recorded: references to what exists anyway, so that no call pays for formatting. */
export type AuditRecord = Readonly<{
  timeMs: number;
  caller: Pick<Caller, 'user' | 'realUser' | 'ip' | 'tokenIdentifier'>;
  cmd: string;
  src: string | undefined;
  dst: string | undefined;
  access: Access | undefined;
  error: string | undefined;
}>;

/** One operation, in the terms of Hadoop's audit log. */
export type AuditEvent = Readonly<{
  timeMs: number;
  /** False if it was refused for lack of permission. */
  allowed: boolean;
  user: string;
  /** `ann (auth:SIMPLE)`, or `ann (auth:PROXY) via hive (auth:SIMPLE)`. */
  ugi: string;
  ip: string;
  cmd: string;
  src: string | null;
  dst: string | null;
  /** `owner:group:rw-r--r--` after a change. */
  perm: string | null;
  /** The name of the exception that it failed with. */
  error: string | null;
}>;

export function eventOf({ timeMs, caller, cmd, src, dst, access, error }: AuditRecord): AuditEvent {
  return {
    timeMs,
    allowed: isAllowed(error),
    user: caller.user,
    ugi: ugiOf(caller),
    ip: caller.ip,
    cmd,
    src: src ?? null,
    dst: dst ?? null,
    perm: access ? formatAccess(access) : null,
    error: error ?? null,
  };
}

export function lineOf({ timeMs, caller, cmd, src, dst, access, error }: AuditRecord): string {
  const who = `allowed=${isAllowed(error)}\t${callerFields(caller)}`;
  const perm = access && formatAccess(access);
  const what = `cmd=${cmd}\tsrc=${escaped(src)}\tdst=${escaped(dst)}\tperm=${escaped(perm)}`;
  return `${timeMs}\t${who}\t${what}${error ? `\terror=${error}` : ''}\n`;
}

/** Every line of one connection has the same. */
const fieldsByCaller = new WeakMap<AuditRecord['caller'], string>();

function callerFields(caller: AuditRecord['caller']): string {
  let fields = fieldsByCaller.get(caller);
  if (fields === undefined) {
    fields = [`ugi=${escaped(ugiOf(caller))}`, `ip=/${caller.ip}`].join('\t');
    fieldsByCaller.set(caller, fields);
  }
  return fields;
}

function ugiOf({ user, realUser, tokenIdentifier }: AuditRecord['caller']): string {
  const auth = tokenIdentifier ? '(auth:TOKEN)' : '(auth:SIMPLE)';
  return realUser ? `${user} (auth:PROXY) via ${realUser} ${auth}` : `${user} ${auth}`;
}

function isAllowed(error: string | undefined): boolean {
  return !error?.endsWith('AccessControlException');
}

/** A name with a tab or a line break in it must not pass for another field or line. */
function escaped(text: string | undefined): string {
  if (text === undefined) return 'null';
  return /[^ -~]|\\/.test(text) ? JSON.stringify(text).slice(1, -1) : text;
}
