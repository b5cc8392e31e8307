import { describe, expect, test } from 'vitest';
import { Configuration } from '../../../shared/config/configuration.ts';
import { Simulation } from '../../../shared/host/simulated/simulation.ts';
import { ApplicationMasterProtocol } from '../../../shared/protocol/yarn/application-master.ts';
import {
  ApplicationAttemptNotFoundException,
  ApplicationMasterNotRegisteredException,
} from '../../../shared/protocol/yarn/exceptions.ts';
import { serveRpc } from '../../../shared/rpc/server.ts';
import { service } from '../../../shared/rpc/service.ts';
import { AskTable } from '../../../shared/yarn/ask-table.ts';
import { SchedulerClient } from '../../../shared/yarn/index.ts';
import { YarnTokens } from '../../../shared/yarn/tokens.ts';

const resource = { memoryMb: 1024, vcores: 1 };

describe('a request becomes rows', () => {
  const hosts = [{ host: 'a', rack: '/r1' }, { host: 'b', rack: '/r1' }, { host: 'c' }];
  test.each([
    ['for any node', {}, { '*': true }],
    ['for hosts', { hosts }, { a: true, b: true, c: true, '/r1': true, '/default-rack': true, '*': true }],
    [
      'for hosts only',
      { hosts: hosts.slice(0, 1), relaxLocality: false },
      { a: true, '/r1': false, '*': false },
    ],
    ['for a rack only', { racks: ['/r2'], relaxLocality: false }, { '/r2': true, '*': false }],
  ])('%s', (_, wish, relaxedAt) => {
    const table = new AskTable();
    table.add({ resource, ...wish });
    const rows = table.takeChanges().map((row) => [row.resourceName, row.relaxLocality, row.numContainers]);
    expect(rows).toEqual(Object.entries(relaxedAt).map(([name, relaxed]) => [name, relaxed, 1]));
    expect(table.takeChanges()).toEqual([]);
  });
});

const tokens = new YarnTokens(Buffer.from('secret'));
const appAttemptId = { applicationId: { clusterTimestamp: 1, id: 1 }, attemptId: 1 };
const nodeId = { host: 'worker', port: 1 };
const nodeToken = tokens.issueNmToken(appAttemptId, nodeId, 'alice');
const nmTokens = [{ nodeId, token: nodeToken }];

/** Container `id`, for the request with the same number. */
function container(id) {
  const containerToken = tokens.issueContainerToken({});
  return { id: { appAttemptId, id }, nodeId, resource, containerToken, allocationRequestId: id };
}

/** Runs a client against a scheduler that answers from a script and then ends the attempt. */
function converse(requests, script) {
  const sim = new Simulation({ seed: 1 });
  const { host } = sim.machine('master').boot('test');
  const config = new Configuration({ 'yarn.resourcemanager.scheduler.address': 'master:8030' });
  const client = new SchedulerClient(host, { config, token: tokens.issueAmRmToken(appAttemptId) });
  const calls = [];
  const news = [];
  const scheduler = service(ApplicationMasterProtocol, {
    registerApplicationMaster: () => {
      calls.push('register');
      return { maximumCapability: resource };
    },
    allocate: ({ responseId, asks, releases }) => {
      const changes = [
        ...asks.map((ask) => `ask ${ask.allocationRequestId} x${ask.numContainers}`),
        ...releases.map(({ id }) => `release ${id}`),
      ];
      calls.push([responseId, ...changes].join(', '));
      if (script.length === 0) throw ApplicationAttemptNotFoundException('the end');
      return { responseId: responseId + 1, ...script.shift()(client) };
    },
  });
  return sim.run(async () => {
    await serveRpc(host, { port: 8030, services: [scheduler], auth: { tokens: tokens.amRmVerifier() } });
    await client.register();
    for (const request of requests) client.request(request);
    const run = client.run({
      granted: (granted, request) => news.push([requests.indexOf(request), granted.nodeToken]),
      completed: ({ id }) => news.push(`completed ${id}`),
    });
    await expect(run).rejects.toThrow('the end');
    return { calls, news };
  });
}

test("grants find their requests, and a node's token, which comes only once", async () => {
  const { calls, news } = await converse(
    [{ resource }, { resource }],
    [
      () => ({ allocatedContainers: [container(2)], nmTokens }),
      () => ({
        allocatedContainers: [container(1)],
        completedContainers: [{ containerId: container(2).id }],
      }),
    ],
  );
  expect(calls).toEqual(['register', '0, ask 1 x1, ask 2 x1', '1', '2']);
  expect(news).toEqual([[1, nodeToken], [0, nodeToken], 'completed 2']);
});

test('a grant that crosses its cancellation is given back unseen', async () => {
  const request = { resource };
  const grantTooLate = (client) => {
    client.cancel(request);
    return { allocatedContainers: [container(1)], nmTokens };
  };
  const confirm = () => ({ completedContainers: [{ containerId: container(1).id }] });
  const { calls, news } = await converse([request], [grantTooLate, confirm]);
  expect(calls).toEqual(['register', '0, ask 1 x1', '1, ask 1 x0, release 1', '2']);
  expect(news).toEqual([]);
});

test('a scheduler that has restarted hears the open asks and releases again', async () => {
  const { calls } = await converse(
    [{ resource }, { resource }],
    [
      () => ({ allocatedContainers: [container(1)], nmTokens }),
      (client) => client.release(container(1).id),
      () => {
        throw ApplicationMasterNotRegisteredException('who are you?');
      },
    ],
  );
  expect(calls.slice(2)).toEqual(['1', '2, release 1', 'register', '0, ask 2 x1, release 1']);
});
