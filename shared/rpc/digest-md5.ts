// SASL DIGEST-MD5 (RFC 2831) as Hadoop uses it for tokens: authentication only, nothing wrapped afterwards.
import type { Random } from '../host/host.ts';
import { AccessControlException } from '../protocol/exceptions.ts';
import type { Token } from '../protocol/security.ts';
import { digest, secretsMatch } from '../util/digest.ts';
import type { TokenVerifier } from './tokens.ts';

/** The entry by which a server offers this mechanism. Java needs `protocol` present, though empty. */
export const TOKEN_AUTH = {
  method: 'TOKEN',
  mechanism: 'DIGEST-MD5',
  protocol: '',
  serverId: 'default',
} as const;

const NONCE_COUNT = '00000001';

type Exchange = Readonly<{
  username: string;
  password: string;
  realm: string;
  nonce: string;
  clientNonce: string;
  uri: string;
}>;

export function newNonce(random: Random): string {
  return random.bytes(30).toString('base64');
}

export function challengeFor(nonce: string): Buffer {
  return Buffer.from(
    `realm="${TOKEN_AUTH.serverId}",nonce="${nonce}",qop="auth",charset=utf-8,algorithm=md5-sess`,
  );
}

/** The client's step. The server shows that it knows the password too by replying with `expectedProof`. */
export function answerChallenge(
  challenge: Buffer,
  token: Token,
  clientNonce: string,
): { answer: Buffer; expectedProof: Buffer } {
  const directive = directivesOf(challenge);
  const exchange: Exchange = {
    username: token.identifier.toString('base64'),
    password: token.password.toString('base64'),
    realm: directive('realm'),
    nonce: directive('nonce'),
    clientNonce,
    uri: `/${TOKEN_AUTH.serverId}`,
  };
  const answer = [
    'charset=utf-8',
    `username="${exchange.username}"`,
    `realm="${exchange.realm}"`,
    `nonce="${exchange.nonce}"`,
    `nc=${NONCE_COUNT}`,
    `cnonce="${clientNonce}"`,
    `digest-uri="${exchange.uri}"`,
    `response=${responseValue(exchange, 'AUTHENTICATE')}`,
    'qop=auth',
  ];
  return { answer: Buffer.from(answer.join(',')), expectedProof: serverProof(exchange) };
}

/** The server's step. */
export function checkAnswer(
  answer: Buffer,
  nonce: string,
  verify: TokenVerifier,
): { user: string; identifier: Buffer; proof: Buffer } {
  const directive = directivesOf(answer);
  const identifier = Buffer.from(directive('username'), 'base64');
  const { user, password } = verify(identifier);
  const exchange: Exchange = {
    username: directive('username'),
    password: password.toString('base64'),
    realm: TOKEN_AUTH.serverId,
    nonce,
    clientNonce: directive('cnonce'),
    uri: directive('digest-uri'),
  };
  if (
    !secretsMatch(Buffer.from(directive('response')), Buffer.from(responseValue(exchange, 'AUTHENTICATE')))
  ) {
    throw AccessControlException('DIGEST-MD5: the password does not match the token');
  }
  return { user, identifier, proof: serverProof(exchange) };
}

export function responseValue(exchange: Exchange, verb: 'AUTHENTICATE' | ''): string {
  const { username, password, realm, nonce, clientNonce, uri } = exchange;
  const key = md5Hex(digest('md5', `${username}:${realm}:${password}`), `:${nonce}:${clientNonce}`);
  return md5Hex(`${key}:${nonce}:${NONCE_COUNT}:${clientNonce}:auth:${md5Hex(`${verb}:${uri}`)}`);
}

function serverProof(exchange: Exchange): Buffer {
  return Buffer.from(`rspauth=${responseValue(exchange, '')}`);
}

function md5Hex(...parts: readonly (Buffer | string)[]): string {
  return digest('md5', ...parts).toString('hex');
}

function directivesOf(text: Buffer): (name: string) => string {
  const matches = text.toString().matchAll(/(?:^|,) ?([\w-]+)=(?:"([^"]*)"|([^,]*))/g);
  const values = new Map(Array.from(matches, ([, name, quoted, bare]) => [name, quoted ?? bare]));
  return (name) => {
    const value = values.get(name);
    if (value === undefined) throw AccessControlException(`DIGEST-MD5: "${name}" is missing`);
    return value;
  };
}
