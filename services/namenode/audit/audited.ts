import type { Call, Service } from '../../../shared/rpc/service.ts';
import { asError } from '../../../shared/util/errors.ts';
import type { NameNode } from '../namenode.ts';
import { identityOf } from '../operations/attempts.ts';
import type { Access } from '../state/inode.ts';
import { ResolvedPath } from '../state/paths.ts';
import type { AuditLog } from './audit-log.ts';
import { type Describe, describerOf } from './commands.ts';

type Handler = Service['handlers'][string];

/** No inode has a longer path, and the ring must not hold on to a huge request. */
const MAX_PATH_LENGTH = 8000;

/** The same service, with the outcome of each operation recorded. */
export function audited({ protocol, handlers }: Service, nameNode: NameNode, log: AuditLog): Service {
  const accessAt = (path: string | undefined): Access | undefined =>
    path?.startsWith('/') ? new ResolvedPath(nameNode.state.namespace.root, path).inode?.access : undefined;

  /** As in Hadoop, a repeat that only gets the first attempt's answer is no operation. */
  const wasAnswered = (call: Call): boolean =>
    call.retryCount > 0 && nameNode.state.retryCache.find(identityOf(call) ?? '') !== undefined;

  const recording =
    (handle: Handler, describe: Describe<never>): Handler =>
    (request, call) => {
      if (wasAnswered(call)) return handle(request, call);
      const { cmd, src, dst, permBefore, permAfter } = describe(request);
      const accessBefore = accessAt(permBefore);
      const record = (access: Access | undefined, error?: string): void =>
        log.record({
          timeMs: nameNode.nowMs(),
          caller: call.caller,
          cmd,
          src: clipped(src),
          dst: clipped(dst),
          access,
          error,
        });
      const succeeded = (answer: unknown): unknown => {
        record(accessBefore ?? accessAt(permAfter));
        return answer;
      };
      const failed = (error: unknown): never => {
        record(undefined, asError(error).name);
        throw error;
      };
      try {
        const answer = handle(request, call);
        return answer instanceof Promise ? answer.then(succeeded, failed) : succeeded(answer);
      } catch (error) {
        return failed(error);
      }
    };

  const entries = Object.entries(handlers).map(([method, handle]): [string, Handler] => {
    const describe = describerOf(method);
    return [method, describe ? recording(handle, describe) : handle];
  });
  return { protocol, handlers: Object.fromEntries(entries) };
}

function clipped(path: string | undefined): string | undefined {
  // A slice alone would be a view of the whole.
  return path && path.length > MAX_PATH_LENGTH
    ? Buffer.from(path.slice(0, MAX_PATH_LENGTH)).toString()
    : path;
}
