import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Simulation } from '../../../shared/host/simulated/simulation.ts';
import { StreamReader } from '../../../shared/host/stream-reader.ts';
import { sleep } from '../../../shared/host/time.ts';
import { FileNotFoundException } from '../../../shared/protocol/exceptions.ts';
import { method, protocol } from '../../../shared/protocol/protocol.ts';
import { defaulted, message, required, string, uint32 } from '../../../shared/protocol/schema.ts';
import { RpcClient, RpcConnectionError } from '../../../shared/rpc/client.ts';
import { responseValue } from '../../../shared/rpc/digest-md5.ts';
import { AuthProtocol, preamble } from '../../../shared/rpc/framing.ts';
import { serveRpc } from '../../../shared/rpc/server.ts';
import { service } from '../../../shared/rpc/service.ts';
import { daemonToken, daemonVerifier } from '../../../shared/rpc/tokens.ts';

const Text = message('minidoop.Text', { text: required(1, string), delayMs: defaulted(2, uint32, 0) });
const Greeter = protocol('Greeter', { greet: method(Text, Text), fail: method(Text, Text) });
const SECRET = Buffer.from('secret');
const address = { host: 'server', port: 1 };

function world(auth) {
  const sim = new Simulation({ seed: 1 });
  const { host } = sim.machine('client').boot('client');
  const calls = [];
  const startServer = async () => {
    const server = sim.machine('server').boot('server');
    const greeter = service(Greeter, {
      async greet({ text, delayMs }, call) {
        calls.push(call);
        await sleep(server.host.clock, delayMs);
        return { text: `${text}, ${call.caller.user}` };
      },
      fail({ text }) {
        throw FileNotFoundException(text);
      },
    });
    await serveRpc(server.host, { port: address.port, services: [greeter], auth });
    return server;
  };
  const connect = (options, spoken = Greeter) =>
    new RpcClient(host, spoken, { address, user: 'ann', ...options });
  return { sim, host, calls, startServer, connect };
}

function withServer(auth, body) {
  const { sim, ...rest } = world(auth);
  return sim.run(async () => body({ ...rest, server: await rest.startServer() }));
}

test('DIGEST-MD5 gives the values of the example in RFC 2831', () => {
  const exchange = {
    username: 'chris',
    password: 'secret',
    realm: 'elwood.innosoft.com',
    nonce: 'OA6MG9tEQGm2hh',
    clientNonce: 'OA6MHXh6VqTrRk',
    uri: 'imap/elwood.innosoft.com',
  };
  expect(responseValue(exchange, 'AUTHENTICATE')).toBe('d388dad90d4bbd760a152321f2143af7');
  expect(responseValue(exchange, '')).toBe('ea40f60335c427b5527b84dbabcdfffd');
});

test('a quick call overtakes a slow one on the same connection', () =>
  withServer({ simple: true }, async ({ connect }) => {
    const client = connect();
    const answers = [];
    const greet = async (text, delayMs) => answers.push((await client.call('greet', { text, delayMs })).text);
    await Promise.all([greet('slow', 50), greet('quick', 0)]);
    expect(answers).toEqual(['quick, ann', 'slow, ann']);
  }));

test('failures arrive under their class, unknown calls by name, and the connection lives on', () =>
  withServer({ simple: true }, async ({ connect }) => {
    const client = connect({}, protocol('Greeter', { ...Greeter.methods, wave: method(Text, Text) }));
    await expect(client.call('fail', { text: '/a' })).rejects.toSatisfy(FileNotFoundException.is);
    await expect(client.call('wave', { text: '' })).rejects.toMatchObject({
      className: 'org.apache.hadoop.ipc.RpcNoSuchMethodException',
      message: 'Unknown method wave called on Greeter protocol.',
    });
    expect(await client.call('greet', { text: 'hi' })).toMatchObject({ text: 'hi, ann' });
  }));

test.each([
  ['a good token names the user', { tokens: daemonVerifier(SECRET) }, SECRET, 'hi, dn1'],
  ['a server without tokens falls back to the claimed user', { simple: true }, SECRET, 'hi, ann'],
  [
    'a forged token is refused',
    { tokens: daemonVerifier(SECRET) },
    Buffer.from('guess'),
    /password does not match/,
  ],
  [
    'no token is refused',
    { tokens: daemonVerifier(SECRET) },
    undefined,
    /SIMPLE authentication is not enabled/,
  ],
])('%s', (_, auth, secret, expected) =>
  withServer(auth, async ({ connect }) => {
    const call = connect({ token: secret && daemonToken(secret, 'dn1') }).call('greet', { text: 'hi' });
    if (typeof expected === 'string') expect((await call).text).toBe(expected);
    else await expect(call).rejects.toThrow(expected);
  }),
);

test('a call that outlives its server is repeated under the same id', () =>
  withServer({ simple: true }, async ({ host, connect, calls, server, startServer }) => {
    const call = connect({ retryForMs: 5000 }).call('greet', { text: 'hi', delayMs: 100 });
    await sleep(host.clock, 50);
    await server.revoke();
    await sleep(host.clock, 1000);
    await startServer();
    expect((await call).text).toBe('hi, ann');
    expect(calls[1]).toMatchObject({ callId: calls[0].callId, clientId: calls[0].clientId });
    expect(calls[1].retryCount).toBeGreaterThan(0);
  }));

test('a silent server times out', () =>
  withServer({ simple: true }, async ({ connect }) => {
    const call = connect({ timeoutMs: 100 }).call('greet', { text: 'hi', delayMs: 200 });
    await expect(call).rejects.toThrow(RpcConnectionError);
  }));

test('an oversized frame is refused before its bytes arrive', () =>
  withServer({ simple: true }, async ({ host }) => {
    const connection = await host.network.connect(address);
    connection.write(Buffer.concat([preamble(AuthProtocol.none), Buffer.from('7fffffff', 'hex')]));
    const reader = new StreamReader(host.clock, connection, 100);
    const response = await reader.read((await reader.read(4)).readUInt32BE());
    expect(String(response)).toContain('2147483647 bytes is longer than the limit');
  }));

test('garbage costs only its own connection', () =>
  withServer({ simple: true, tokens: daemonVerifier(SECRET) }, async ({ host, connect }) => {
    const client = connect();
    const framed = fc
      .uint8Array({ maxLength: 60 })
      .map((body) => Buffer.from([0, 0, 0, body.length, ...body]));
    for (const frames of await fc.sample(fc.array(framed, { minLength: 1, maxLength: 3 }), {
      seed: 1,
      numRuns: 300,
    })) {
      const connection = await host.network.connect(address);
      connection.write(Buffer.concat([preamble(AuthProtocol.sasl), ...frames]));
      await expect(new StreamReader(host.clock, connection, 60_000).read(10_000)).rejects.toThrow(
        /EOF|ECONNRESET/,
      );
      expect((await client.call('greet', { text: 'still here' })).text).toBe('still here, ann');
    }
  }));
