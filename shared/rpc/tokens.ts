import type { Token } from '../protocol/security.ts';
import { hmacSha1, hmacSha1Signer, secretsMatch } from '../util/digest.ts';

/** Tells a server who holds the token with this identifier, and its password. Throws `InvalidToken` to refuse. */
export type TokenVerifier = (identifier: Buffer) => Readonly<{ user: string; password: Buffer }>;

/** Issues and checks tokens of one kind. Daemons that share the secret accept each other's tokens. */
export class TokenAuthority {
  readonly passwordOf: (identifier: Buffer) => Buffer;

  constructor(
    secret: Buffer,
    readonly kind: string,
  ) {
    // A key for each kind, so that a token of one kind never passes for another.
    this.passwordOf = hmacSha1Signer(hmacSha1(secret, kind));
  }

  issue(identifier: Buffer, service = ''): Token {
    return { identifier, password: this.passwordOf(identifier), kind: this.kind, service };
  }

  /** For a token that arrives whole, inside a message. */
  isGenuine({ identifier, password }: Token): boolean {
    return secretsMatch(password, this.passwordOf(identifier));
  }

  /** For a token that is proved over SASL. `userOf` may throw `InvalidToken`. */
  verifier(userOf: (identifier: Buffer) => string): TokenVerifier {
    return (identifier) => ({ user: userOf(identifier), password: this.passwordOf(identifier) });
  }
}

const DAEMON_TOKEN_KIND = 'MINIDOOP_DAEMON';

/** What a daemon shows its master to prove that it knows the cluster's secret. */
export function daemonToken(secret: Buffer, daemonName: string): Token {
  return new TokenAuthority(secret, DAEMON_TOKEN_KIND).issue(Buffer.from(daemonName));
}

/** Admits the cluster's own daemons. The caller's `user` is the daemon's name. */
export function daemonVerifier(secret: Buffer): TokenVerifier {
  return new TokenAuthority(secret, DAEMON_TOKEN_KIND).verifier((identifier) => identifier.toString());
}
