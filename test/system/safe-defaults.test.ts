import { userInfo } from 'node:os';
import { Client } from 'undici';
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { rmadmin } from '../../services/cli/yarn/rmadmin/index.ts';
import { type RunningCluster, startCluster } from '../../services/cluster/index.ts';
import { findClientConfig } from '../../shared/config/edge/client-config.ts';
import { HdfsClient } from '../../shared/hdfs/index.ts';
import { createRealHost } from '../../shared/host/real/index.ts';
import { YarnClient } from '../../shared/yarn/index.ts';
import { runCaptured } from '../support/dfs.ts';

let cluster: RunningCluster;
beforeAll(async () => {
  cluster = await startCluster({ nodes: 1 });
});
afterAll(() => cluster.stop());
afterEach(() => vi.restoreAllMocks());

async function statusOf(headers: Record<string, string>) {
  const client = new Client(cluster.admin);
  const { statusCode } = await client.request({ method: 'GET', path: '/api/v1/cluster', headers });
  await client.destroy();
  return statusCode;
}

test.each([
  ['a program', {}, 200],
  ['the address bar', { host: 'localhost:9800', 'sec-fetch-site': 'none' }, 200],
  ['a script of another site', { origin: 'http://example.test' }, 403],
  ['a script on another local port', { origin: 'http://127.0.0.1:3000' }, 403],
  ['an image tag of another site', { 'sec-fetch-site': 'cross-site' }, 403],
  ['a domain that was pointed at loopback', { host: 'example.test:9800' }, 403],
])('a request from %s with %j gets %d', async (_, headers, expected) => {
  expect(await statusOf(headers)).toBe(expected);
});

test('another OS user is refused by the NameNode, the ResourceManager and the admin API', async () => {
  // The cluster is made to believe that it is someone else's, which makes this process the stranger.
  vi.spyOn(process, 'geteuid').mockReturnValue(userInfo().uid + 1);
  const options = { config: await findClientConfig({ dir: cluster.dir }), user: userInfo().username };
  const refusal = 'accepts only the OS user who started it';
  await expect(new HdfsClient(createRealHost(), options).list('/')).rejects.toThrow(refusal);
  await expect(new YarnClient(createRealHost(), options).newApplication()).rejects.toThrow(refusal);
  expect((await runCaptured(rmadmin, ['-refreshQueues'], options)).stderr).toContain(refusal);
  expect(await statusOf({})).toBe(403);
});
