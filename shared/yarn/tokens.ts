import { formatAddress } from '../host/address.ts';
import { InvalidToken } from '../protocol/exceptions.ts';
import type { Encodable, Message } from '../protocol/schema.ts';
import type { Token } from '../protocol/security.ts';
import type { ApplicationAttemptId, NodeId } from '../protocol/yarn/records.ts';
import {
  AmRmTokenIdentifier,
  ContainerTokenIdentifier,
  NmTokenIdentifier,
} from '../protocol/yarn/token-identifiers.ts';
import { TokenAuthority, type TokenVerifier } from '../rpc/tokens.ts';
import { formatAttemptId } from './ids.ts';

export const TokenKind = { amRm: 'YARN_AM_RM_TOKEN', nm: 'NMToken', container: 'ContainerToken' } as const;

/** The three tokens that the ResourceManager issues. Every daemon that knows the secret can check them. */
export class YarnTokens {
  readonly #amRm: TokenAuthority;
  readonly #nm: TokenAuthority;
  readonly #container: TokenAuthority;

  constructor(secret: Buffer) {
    this.#amRm = new TokenAuthority(secret, TokenKind.amRm);
    this.#nm = new TokenAuthority(secret, TokenKind.nm);
    this.#container = new TokenAuthority(secret, TokenKind.container);
  }

  /** Lets an attempt's ApplicationMaster talk to the scheduler. */
  issueAmRmToken(appAttemptId: ApplicationAttemptId): Token {
    return this.#amRm.issue(AmRmTokenIdentifier.encode({ appAttemptId }));
  }

  /** Lets an attempt's ApplicationMaster talk to one node. */
  issueNmToken(appAttemptId: ApplicationAttemptId, nodeId: NodeId, appSubmitter: string): Token {
    return this.#nm.issue(
      NmTokenIdentifier.encode({ appAttemptId, nodeId, appSubmitter }),
      formatAddress(nodeId),
    );
  }

  /** Proves to a node that the scheduler granted this container. */
  issueContainerToken(grant: Encodable<typeof ContainerTokenIdentifier>): Token {
    return this.#container.issue(ContainerTokenIdentifier.encode(grant), grant.nmHostAddress);
  }

  /** For the scheduler's port. The caller's `user` is its attempt id, as text. */
  amRmVerifier(): TokenVerifier {
    return this.#amRm.verifier((identifier) => holderOf(decodeIdentifier(AmRmTokenIdentifier, identifier)));
  }

  /** For a node's port. The caller's `user` is its attempt id, as text. */
  nmVerifier(thisNode: () => NodeId): TokenVerifier {
    return this.#nm.verifier((identifier) => {
      const claim = decodeIdentifier(NmTokenIdentifier, identifier);
      const [expected, found] = [thisNode(), claim.nodeId].map((nodeId) => nodeId && formatAddress(nodeId));
      if (found !== expected) {
        throw InvalidToken(
          `Given NMToken for application : ${holderOf(claim)} is not valid for current node manager.` +
            `expected : ${expected} found : ${found}`,
        );
      }
      return holderOf(claim);
    });
  }

  /** What the token grants. Whether that is still good, and for this node, is for the node to decide. */
  verifyContainerToken(token: Token): ContainerTokenIdentifier {
    if (!this.#container.isGenuine(token)) {
      throw InvalidToken('Invalid container token: it was not issued by this cluster');
    }
    return ContainerTokenIdentifier.decode(token.identifier);
  }
}

/** An identifier arrives before its holder has proved anything, so it may be any bytes. */
function decodeIdentifier<Claim>(schema: Message<Claim>, identifier: Buffer): Claim {
  try {
    return schema.decode(identifier);
  } catch {
    throw InvalidToken(`The token's identifier is not a ${schema.typeName}`);
  }
}

function holderOf({ appAttemptId }: AmRmTokenIdentifier): string {
  if (!appAttemptId?.applicationId) throw InvalidToken('The token names no application attempt');
  return formatAttemptId(appAttemptId);
}
