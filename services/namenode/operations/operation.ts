import type { Method, Methods } from '../../../shared/protocol/protocol.ts';
import type { Decoded, Encodable } from '../../../shared/protocol/schema.ts';
import type { Call } from '../../../shared/rpc/service.ts';
import { Permissions } from '../access/permissions.ts';
import type { NameNode } from '../namenode.ts';
import { identityOf } from './attempts.ts';

/** The NameNode, as one call sees it. */
export type Context = NameNode & Readonly<{ call: Call; method: Method; permissions: Permissions }>;

export function contextOf(nameNode: NameNode, method: Method, call: Call): Context {
  const permissions = new Permissions(call.caller.user, nameNode.superuser, nameNode.settings);
  // Copying the NameNode's fields would cost more than most operations do.
  const context = Object.create(nameNode);
  context.method = method;
  context.call = call;
  context.permissions = permissions;
  return context;
}

/**
 * A function for each method. It makes all of its checks before its first edit, and never waits between the
 * two. Its answer, or its error, goes out when the edits are durable.
 */
export type Operations<M extends Methods> = {
  readonly [K in keyof M]: (
    context: Context,
    request: Decoded<M[K]['request']>,
  ) => Encodable<M[K]['response']> | Promise<Encodable<M[K]['response']>>;
};

/** For what must not happen twice: a repeat of a call that made edits gets the first one's answer. */
export function atMostOnce<Answer>(context: Context, operation: () => Answer): Answer {
  const call = identityOf(context.call);
  if (call === undefined) return operation();
  const { response } = context.method;
  const earlier = context.state.retryCache.find(call);
  if (earlier !== undefined) return response.decode(Buffer.from(earlier, 'base64')) as Answer;

  const editsBefore = context.editCount();
  const answer = operation();
  if (context.editCount() > editsBefore) {
    const encoded = response.encode(answer as never).toString('base64');
    context.commit({ kind: 'answer', call, answer: encoded, atMs: context.nowMs() });
  }
  return answer;
}
