// Hadoop's simple authentication. Its client gives `user.name` once, with OPTIONS, and afterwards only the cookie.
import type { FastifyRequest } from 'fastify';

type Request = Pick<FastifyRequest<{ Querystring: UserQuery }>, 'query' | 'headers'>;
export type UserQuery = { 'user.name'?: string };

/** Unsigned, because a caller may name any user anyway. */
export function cookieFor(user: string): string {
  return `hadoop.auth="${new URLSearchParams({ u: user, p: user, t: 'simple', e: '-1' })}"; Path=/; HttpOnly`;
}

export function namedUser({ query, headers }: Request): string | undefined {
  const [, token] = /\bhadoop\.auth="?([^";]*)/.exec(headers.cookie ?? '') ?? [];
  return query['user.name'] || new URLSearchParams(token).get('u') || undefined;
}
