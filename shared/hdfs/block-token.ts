import type { Clock } from '../host/host.ts';
import { InvalidToken } from '../protocol/exceptions.ts';
import {
  type Decoded,
  enumeration,
  message,
  optional,
  repeated,
  string,
  uint64,
} from '../protocol/schema.ts';
import type { Token } from '../protocol/security.ts';
import { TokenAuthority, type TokenVerifier } from '../rpc/tokens.ts';

const BLOCK_TOKEN_KIND = 'HDFS_BLOCK_TOKEN';
const LIFETIME_MS = 10 * 60 * 60 * 1000;

const AccessMode = enumeration('hadoop.hdfs.AccessModeProto', { READ: 1, WRITE: 2, COPY: 3, REPLACE: 4 });
export type AccessMode = Decoded<typeof AccessMode>;

// Clients pass a token on unread, but Java decodes it for its logs, so this has Hadoop's layout.
export const BlockTokenIdentifier = message('hadoop.hdfs.BlockTokenSecretProto', {
  expiresAtMs: optional(1, uint64),
  user: optional(3, string),
  blockId: optional(5, uint64),
  modes: repeated(6, AccessMode),
});

/** Leave to use one block for a while. The NameNode issues it, and DataNodes check it. */
export class BlockTokens {
  readonly #authority: TokenAuthority;

  constructor(
    secret: Buffer,
    private readonly clock: Clock,
  ) {
    this.#authority = new TokenAuthority(secret, BLOCK_TOKEN_KIND);
  }

  issue(user: string, blockId: number, modes: readonly AccessMode[]): Token {
    const expiresAtMs = this.clock.wallMs() + LIFETIME_MS;
    return this.#authority.issue(BlockTokenIdentifier.encode({ expiresAtMs, user, blockId, modes }));
  }

  /** Throws `InvalidToken` unless the token is genuine and allows this access now. */
  check(token: Token | undefined, blockId: number, mode: AccessMode): void {
    if (token === undefined || !this.#authority.isGenuine(token)) {
      throw InvalidToken(`The token for block ${blockId} was not issued by this cluster`);
    }
    this.checkProven(token.identifier, blockId, mode);
  }

  /** Like `check`, for a token whose password was proved over SASL. */
  checkProven(identifier: Buffer, blockId: number, mode: AccessMode): void {
    const grant = decodeGrant(identifier);
    if (grant.blockId !== blockId || !grant.modes.includes(mode)) {
      throw InvalidToken(`The block token gives no ${mode} access to block ${blockId}`);
    }
    if ((grant.expiresAtMs ?? 0) < this.clock.wallMs()) {
      throw InvalidToken(`The token for block ${blockId} is expired`);
    }
  }

  verifier(): TokenVerifier {
    return this.#authority.verifier((identifier) => decodeGrant(identifier).user ?? '');
  }
}

function decodeGrant(identifier: Buffer): Decoded<typeof BlockTokenIdentifier> {
  try {
    return BlockTokenIdentifier.decode(identifier);
  } catch {
    throw InvalidToken('The block token is malformed');
  }
}
