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
  const { user, realUser, ip, tokenIdentifier } = caller;
  const auth = tokenIdentifier ? '(auth:TOKEN)' : '(auth:SIMPLE)';
  return {
    timeMs,
    allowed: !error?.endsWith('AccessControlException'),
    user,
    ugi: realUser ? `${user} (auth:PROXY) via ${realUser} ${auth}` : `${user} ${auth}`,
    ip,
    cmd,
    src: src ?? null,
    dst: dst ?? null,
    perm: access ? formatAccess(access) : null,
    error: error ?? null,
  };
}

export function lineOf({ timeMs, allowed, ugi, ip, cmd, src, dst, perm, error }: AuditEvent): string {
  const who = `allowed=${allowed}\tugi=${escaped(ugi)}\tip=/${ip}`;
  const what = `cmd=${cmd}\tsrc=${escaped(src)}\tdst=${escaped(dst)}\tperm=${escaped(perm)}`;
  return `${timeMs}\t${who}\t${what}${error ? `\terror=${error}` : ''}\n`;
}

/** A name with a tab or a line break in it must not pass for another field or line. */
function escaped(text: string | null): string | null {
  return text && /[^ -~]|\\/.test(text) ? JSON.stringify(text).slice(1, -1) : text;
}
