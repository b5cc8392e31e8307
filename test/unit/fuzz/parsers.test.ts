import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { glob } from '../../../shared/hdfs/glob.ts';
import { parsePath, resolvePath } from '../../../shared/hdfs/path.ts';
import { HadoopError, IOException } from '../../../shared/protocol/exceptions.ts';
import { ClientProtocol } from '../../../shared/protocol/hdfs/client-protocol.ts';
import { answerChallenge, challengeFor, checkAnswer } from '../../../shared/rpc/digest-md5.ts';
import { FrameQueue } from '../../../shared/rpc/framing.ts';
import { daemonToken, daemonVerifier } from '../../../shared/rpc/tokens.ts';
import { decodeCredentials, encodeCredentials } from '../../../shared/yarn/credentials.ts';
import { damaged, damages, valuesOf } from './damage.ts';

const RUNS = { seed: 1, numRuns: 500 };
const SECRET = Buffer.from('secret');

async function outcomeOf(parse) {
  try {
    return { value: await parse() };
  } catch (error) {
    return { error };
  }
}

test('a damaged message is refused, or read as one that can be written again', async () => {
  const types = Object.values(ClientProtocol.methods).map(({ request }) => request);
  for (const [seed, type] of types.entries()) {
    const property = fc.property(valuesOf(type, fc.string()), damages, async (original, damage) => {
      const { value, error } = await outcomeOf(() => type.decode(damaged(type.encode(original), damage)));
      if (error) expect(error).not.toBeInstanceOf(TypeError);
      else expect(type.decode(type.encode(value))).toEqual(value);
    });
    await fc.assert(property, { seed, numRuns: 20 });
  }
});

test('frames come out whole, wherever their bytes were cut', async () => {
  const bodies = fc.array(fc.uint8Array({ maxLength: 40 }).map((bytes) => Buffer.from(bytes)));
  const property = fc.property(bodies, fc.integer({ min: 1, max: 50 }), (sent, chunkBytes) => {
    const stream = Buffer.concat(sent.flatMap((body) => [Buffer.of(0, 0, 0, body.length), body]));
    const queue = new FrameQueue();
    const received = [];
    for (let at = 0; at < stream.length; at += chunkBytes) {
      queue.push(stream.subarray(at, at + chunkBytes));
      for (let body = queue.nextFrame(40); body; body = queue.nextFrame(40)) received.push(body);
    }
    expect(received).toEqual(sent);
  });
  await fc.assert(property, RUNS);
});

test('a damaged SASL answer is refused, or still proves the same user', async () => {
  const { answer } = answerChallenge(challengeFor('nonce'), daemonToken(SECRET, 'dn1'), 'cnonce');
  const property = fc.property(damages, async (damage) => {
    const check = () => checkAnswer(damaged(answer, damage), 'nonce', daemonVerifier(SECRET));
    const { value, error } = await outcomeOf(check);
    if (error) expect(error).toBeInstanceOf(HadoopError);
    else expect(value.user).toBe('dn1');
  });
  await fc.assert(property, RUNS);
});

test.each(['writable', 'protobuf'])('damaged %s credentials are read, or refused clearly', async (format) => {
  const credentials = {
    tokens: new Map([['token', daemonToken(SECRET, 'dn1')]]),
    secrets: new Map([['key', SECRET]]),
  };
  const stored = encodeCredentials(credentials, format);
  const property = fc.property(damages, async (damage) => {
    const { value, error } = await outcomeOf(() => decodeCredentials(damaged(stored, damage)));
    if (error) expect(error).toSatisfy(IOException.is);
    else expect(decodeCredentials(encodeCredentials(value))).toEqual(value);
  });
  await fc.assert(property, RUNS);
});

test('any pattern is matched, or refused as illegal', async () => {
  const file = { path: '/a', name: 'a', isDirectory: false };
  const tree = {
    workingDirectory: '/',
    stat: async (path) => (path === file.path ? file : undefined),
    list: async (path) => (path === '/' ? [file] : []),
  };
  const patterns = fc.string({ unit: fc.constantFrom(...'az*?[]{},\\/^!-$.(😀\n', '\ud800') });
  const property = fc.property(patterns, async (pattern) => {
    const { value, error } = await outcomeOf(() => glob(tree, pattern));
    if (error) expect(error.message).toMatch(/^Illegal file pattern/);
    else for (const match of value) expect(match).toBe(file);
  });
  await fc.assert(property, { ...RUNS, numRuns: 2000 });
});

test('any text is refused, or resolves to a path without dots and needless slashes', async () => {
  const texts = fc.string({ unit: fc.constantFrom('hdfs:', '..', ...'//.:a%?# \n') });
  const property = fc.property(texts, async (text) => {
    const { value, error } = await outcomeOf(() => resolvePath('/user/ann', parsePath(text).path));
    if (error) expect(error).toBeInstanceOf(HadoopError);
    else expect(value).toMatch(/^\/$|^(\/(?!\.\.?(\/|$))[^/]+)+$/);
  });
  await fc.assert(property, RUNS);
});
