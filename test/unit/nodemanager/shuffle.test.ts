// Real reducers fetch from this service in the interop tests. Here are the answers that they never provoke.
import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, mkdtemp, rm, truncate, writeFile } from 'node:fs/promises';
import { Agent, get } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { serveShuffle } from '../../../services/nodemanager/shuffle/edge/server.ts';
import { ShuffleService, shuffleSecretIn } from '../../../services/nodemanager/shuffle/shuffle-service.ts';
import { createRealHost } from '../../../shared/host/real/index.ts';
import { revocable } from '../../../shared/host/revocable.ts';
import { noise } from '../../support/noise.ts';
import { applicationId } from './rig.ts';

const SECRET = Buffer.from('of job 1');
const REQUESTED = [{ key: 'mapreduce_shuffle' }];
const SEGMENTS = [Buffer.from('abc'), noise(0x0a0b0c), Buffer.alloc(0)];
const RAW_BYTES = 200;

const { host, revoke } = revocable(createRealHost({ durable: false }));
const shuffle = new ShuffleService(host, 0, serveShuffle);
const agent = new Agent({ keepAlive: true, maxSockets: 1 });
let folder: string;
let port: number;

const attempt = (map: number) => `attempt_1700000000000_0001_m_00000${map}_0`;
const outputOf = (map: number) => join(folder, 'output', attempt(map), 'file.out');
const sign = (text: string, secret = SECRET) => createHmac('sha1', secret).update(text).digest('base64');

function longs(values: number[]) {
  return Buffer.from(values.map((value) => value.toString(16).padStart(16, '0')).join(''), 'hex');
}

async function writeOutput(map: number, { checksumError = 0 } = {}) {
  const offsetOf = (index) => Buffer.concat(SEGMENTS.slice(0, index)).length;
  const records = longs(SEGMENTS.flatMap(({ length }, index) => [offsetOf(index), RAW_BYTES, length]));
  const crc32 = gzipSync(records).subarray(-8).readUInt32LE();
  await mkdir(join(outputOf(map), '..'), { recursive: true });
  await writeFile(outputOf(map), SEGMENTS);
  await writeFile(`${outputOf(map)}.index`, [records, longs([crc32 + checksumError])]);
}

async function fetchOutput({ job = 1, reduce = '0', maps = [attempt(0)], secret = SECRET, headers = {} }) {
  const path = `/mapOutput?job=job_1700000000000_000${job}&reduce=${reduce}&map=${maps}`;
  const signature = sign(`${port}${path}`, secret);
  const all = { name: 'mapreduce', version: '1.0.0', UrlHash: signature, ...headers };
  const request = get({ host: '127.0.0.1', port, path, agent, headers: all });
  const [response] = await once(request, 'response');
  return { response, body: await buffer(response), signature, reused: request.reusedSocket };
}

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'minidoop-shuffle-'));
  await Promise.all([writeOutput(0), writeOutput(1), writeOutput(2, { checksumError: 1 }), writeOutput(3)]);
  await truncate(outputOf(3), 2);
  shuffle.admit(applicationId(1), { secret: SECRET, folder });
  shuffle.admit(applicationId(2), { secret: Buffer.from('of job 2'), folder: join(folder, 'other') });
  shuffle.admit(applicationId(3), { secret: SECRET, folder });
  shuffle.forget(applicationId(3));
  port = (await shuffle.metadataFor(REQUESTED))[0].value.readInt32BE();
});

afterAll(async () => {
  agent.destroy();
  await revoke();
  await rm(folder, { recursive: true });
});

test.each([
  [0, '03'],
  [1, '8d0a0b0c'],
  [2, '00'],
])(
  'reducer %i gets its segment of each map, and proof that the node knows the secret',
  async (reduce, size) => {
    const { response, body, signature } = await fetchOutput({
      reduce: `${reduce}`,
      maps: [1, 0].map(attempt),
    });
    const numbers = Buffer.from(`${size}8fc80${reduce}`, 'hex');
    const part = (id) => [Buffer.of(id.length), Buffer.from(id), numbers, SEGMENTS[reduce]];
    expect(body.equals(Buffer.concat([1, 0].map(attempt).flatMap(part)))).toBe(true);
    expect(response.headers).toMatchObject({
      name: 'mapreduce',
      version: '1.0.0',
      replyhash: sign(signature),
    });
  },
);

test('a connection serves one fetch after another', async () => {
  await fetchOutput({});
  expect((await fetchOutput({})).reused).toBe(true);
});

test.each([
  ['of another version', { headers: { version: '2' } }, 400, /Incompatible/],
  ['for a negative reducer', { reduce: '-1' }, 400, /Bad reduce/],
  ['for a path in place of a map', { maps: [`../output/${attempt(0)}`] }, 400, /Bad map/],
  ["with another job's secret", { job: 2 }, 401, /Verification/],
  ['with the hash of another URL', { headers: { UrlHash: sign('/mapOutput') } }, 401, /Verification/],
  ['for a job that has ended', { job: 3 }, 401, /Could not find jobid/],
  ["for another job's map", { job: 2, secret: Buffer.from('of job 2') }, 500, /ENOENT/],
  ['for a reducer past the last', { reduce: '3' }, 500, /no output for reducer 3/],
  ['that meets a damaged index', { maps: [0, 2].map(attempt) }, 500, /index of \w+2_0 is damaged/],
  ['that meets a cut file', { maps: [attempt(3)] }, 500, /incomplete/],
])('a fetch %s is refused', async (_, request, status, reason) => {
  const { response, body } = await fetchOutput(request);
  expect([response.statusCode, `${body}`]).toEqual([status, expect.stringMatching(reason)]);
});

test('a node listens only once a task asks for the service, and names a port that is taken', async () => {
  const second = new ShuffleService(host, port, serveShuffle);
  expect(await second.metadataFor([])).toEqual([]);
  await expect(second.metadataFor(REQUESTED)).rejects.toThrow(/mapreduce\.shuffle\.port/);
});

test("a task's secret is the password of its job token", () => {
  const serviceData = (hex) => [{ key: 'mapreduce_shuffle', value: Buffer.from(hex, 'hex') }];
  expect(shuffleSecretIn(serviceData('01aa02bbcc0000'))).toEqual(Buffer.from('bbcc', 'hex'));
  expect(() => shuffleSecretIn(serviceData('01aa02bb'))).toThrow(/not a job token/);
});
