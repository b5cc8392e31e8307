import type { Connection, Random } from '../host/host.ts';
import { AccessControlException } from '../protocol/exceptions.ts';
import type { ConnectionContext, Sasl } from '../protocol/rpc.ts';
import type { Decoded, Encodable } from '../protocol/schema.ts';
import { challengeFor, checkAnswer, newNonce, TOKEN_AUTH } from './digest-md5.ts';
import { mayNotImpersonate, type ProxyUsers } from './proxy-users.ts';
import type { Caller } from './service.ts';
import type { TokenVerifier } from './tokens.ts';

/** Who may connect to a port. */
export type AuthPolicy = Readonly<{
  /** Admits whoever proves to hold one of these tokens. */
  tokens?: TokenVerifier;
  /** Hadoop's simple authentication, in which a caller names any user. Open to our own OS user alone. */
  simple?: boolean;
  /** Without it, no one may act on behalf of another. */
  proxyUsers?: ProxyUsers;
}>;

export type Identity = Pick<Caller, 'user' | 'realUser' | 'tokenIdentifier'>;

const SIMPLE_AUTH = { method: 'SIMPLE', mechanism: '' } as const;

/** Finds out who is at the other end of one connection: by SASL if the client starts it, then by its context. */
export class Authenticator {
  #nonce: string | undefined;
  #tokenHolder: Identity | undefined;

  constructor(
    private readonly policy: AuthPolicy,
    private readonly connection: Connection,
    private readonly random: Random,
  ) {}

  /** The reply to one SASL message, where it has one. */
  saslStep({ state, auths, token }: Sasl): Encodable<typeof Sasl> | undefined {
    const { tokens, simple } = this.policy;
    // Java starts SASL whenever it holds any token at all. An outright success tells it to go on without.
    if (!tokens) return { state: 'SUCCESS' };
    if (state === 'NEGOTIATE') {
      this.#nonce = newNonce(this.random);
      const offer = { ...TOKEN_AUTH, challenge: challengeFor(this.#nonce) };
      return { state: 'NEGOTIATE', auths: simple ? [offer, SIMPLE_AUTH] : [offer] };
    }
    if (state === 'INITIATE' && auths[0]?.method === SIMPLE_AUTH.method) return undefined;
    if (state !== 'INITIATE' || !token || !this.#nonce) {
      throw AccessControlException(`Client sent an unexpected SASL message: ${state}`);
    }
    const { user, identifier, proof } = checkAnswer(token, this.#nonce, tokens);
    this.#tokenHolder = { user, realUser: undefined, tokenIdentifier: identifier };
    return { state: 'SUCCESS', token: proof };
  }

  async identify({ userInfo }: Decoded<typeof ConnectionContext>): Promise<Identity> {
    if (this.#tokenHolder) return this.#tokenHolder;
    if (!this.policy.simple) {
      throw AccessControlException('SIMPLE authentication is not enabled.  Available:[TOKEN]');
    }
    if (!userInfo?.effectiveUser) throw AccessControlException('The connection context names no user');
    if (!(await this.connection.peerIsOwner())) {
      throw AccessControlException('This cluster accepts only the OS user who started it');
    }
    const { effectiveUser: user, realUser } = userInfo;
    if (realUser !== undefined) {
      if (!this.policy.proxyUsers) throw mayNotImpersonate(realUser, user);
      this.policy.proxyUsers.authorize(realUser, user, this.connection.remoteIp);
    }
    return { user, realUser, tokenIdentifier: undefined };
  }
}
