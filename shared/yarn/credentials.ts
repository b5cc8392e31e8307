// The format of a launch context's `tokens`, and of the file that HADOOP_TOKEN_FILE_LOCATION names.
import { IOException } from '../protocol/exceptions.ts';
import { bytes, message, newReader, optional, repeated, required, string } from '../protocol/schema.ts';
import { Token } from '../protocol/security.ts';
import { asError } from '../util/errors.ts';
import { encodeSized, encodeToken, encodeVint, WritableReader } from './writable.ts';

/** Tokens and secret keys, each under an alias. */
export type Credentials = Readonly<{ tokens: Map<string, Token>; secrets: Map<string, Buffer> }>;

export const CredentialsEntry = message('hadoop.common.CredentialsKVProto', {
  alias: required(1, string),
  token: optional(2, Token),
  secret: optional(3, bytes),
});

export const CredentialsMessage = message('hadoop.common.CredentialsProto', {
  tokens: repeated(1, CredentialsEntry),
  secrets: repeated(2, CredentialsEntry),
});

const MAGIC = Buffer.from('HDTS');
const VERSION = { writable: 0, protobuf: 1 } as const;

export function emptyCredentials(): Credentials {
  return { tokens: new Map(), secrets: new Map() };
}

export function findToken({ tokens }: Credentials, kind: string): Token | undefined {
  return [...tokens.values()].find((token) => token.kind === kind);
}

/** Every Hadoop release reads the `writable` format. */
export function encodeCredentials(
  credentials: Credentials,
  format: keyof typeof VERSION = 'writable',
): Buffer {
  const body = format === 'writable' ? encodeWritable(credentials) : encodeProtobuf(credentials);
  return Buffer.concat([MAGIC, Buffer.of(VERSION[format]), body]);
}

/** Absent or empty input holds no credentials. Throws `IOException` for anything else that can't be read. */
export function decodeCredentials(stored: Buffer | undefined): Credentials {
  if (stored === undefined || stored.length === 0) return emptyCredentials();
  if (!stored.subarray(0, MAGIC.length).equals(MAGIC))
    throw IOException('Bad header found in token storage.');
  const version = stored[MAGIC.length];
  if (version !== VERSION.writable && version !== VERSION.protobuf) {
    throw IOException(`Unknown version ${version} in token storage.`);
  }
  const body = stored.subarray(MAGIC.length + 1);
  try {
    return version === VERSION.writable ? decodeWritable(body) : decodeProtobuf(body);
  } catch (error) {
    throw IOException(`The token storage is damaged: ${asError(error).message}`);
  }
}

function encodeWritable({ tokens, secrets }: Credentials): Buffer {
  return Buffer.concat([
    encodeVint(tokens.size),
    ...[...tokens].flatMap(([alias, token]) => [encodeSized(alias), encodeToken(token)]),
    encodeVint(secrets.size),
    ...[...secrets].flatMap(([alias, secret]) => [encodeSized(alias), encodeSized(secret)]),
  ]);
}

function decodeWritable(body: Buffer): Credentials {
  const reader = new WritableReader(body);
  const { tokens, secrets } = emptyCredentials();
  for (let left = reader.vint(); left > 0; left--) tokens.set(reader.text(), reader.token());
  for (let left = reader.vint(); left > 0; left--) secrets.set(reader.text(), reader.bytes());
  return { tokens, secrets };
}

function encodeProtobuf({ tokens, secrets }: Credentials): Buffer {
  return CredentialsMessage.encodeDelimited({
    tokens: [...tokens].map(([alias, token]) => ({ alias, token })),
    secrets: [...secrets].map(([alias, secret]) => ({ alias, secret })),
  });
}

function decodeProtobuf(body: Buffer): Credentials {
  const entries = CredentialsMessage.read(newReader(body));
  const { tokens, secrets } = emptyCredentials();
  for (const { alias, token } of entries.tokens) if (token) tokens.set(alias, token);
  for (const { alias, secret } of entries.secrets) if (secret) secrets.set(alias, secret);
  return { tokens, secrets };
}
