import { expect, test } from 'vitest';
import { emptyCredentials, encodeCredentials } from '../../../shared/yarn/credentials.ts';
import { formatApplicationId } from '../../../shared/yarn/ids.ts';
import { ask, withResourceManager } from './wire-rig.ts';

test('an application runs from submission to its end, and leaves nothing', () =>
  withResourceManager({}, async (rig) => {
    const credentials = emptyCredentials();
    credentials.secrets.set('shuffle', Buffer.from('key'));
    const id = await rig.submit({
      applicationName: 'count',
      amContainerSpec: { tokens: encodeCredentials(credentials) },
    });
    expect(await rig.report(id)).toMatchObject({
      state: 'ACCEPTED',
      finalStatus: 'APP_UNDEFINED',
      name: 'count',
      user: 'ann',
      queue: 'root.default',
      host: 'N/A',
      rpcPort: -1,
      diagnostics: expect.stringContaining('Waiting'),
    });

    const node = await rig.node('nm1');
    const master = await rig.launched(node);
    expect(master.credentials.secrets).toEqual(credentials.secrets);
    expect(master.launchContext.environment).toContainEqual({
      key: 'APPLICATION_WEB_PROXY_BASE',
      value: `/proxy/${formatApplicationId(id)}`,
    });
    expect(await master.register()).toMatchObject({
      queue: 'root.default',
      maximumCapability: { memoryMb: 4096, vcores: 4 },
    });
    const [worker] = (await master.allocate({ asks: [ask(1)], progress: 0.5 })).allocatedContainers;
    expect(await rig.report(id)).toMatchObject({ state: 'RUNNING', host: 'am', rpcPort: 7, progress: 0.5 });
    expect(rig.manager.summary().applications[0].containers).toMatchObject([
      { node: 'nm1', isMaster: true },
      { node: 'nm1', isMaster: false },
    ]);

    expect(await master.finish('APP_FAILED')).toEqual({ isUnregistered: true });
    await node.exit(master.containerId, 1);
    expect((await node.next('killContainer')).containerId).toEqual(worker.id);
    expect(await node.next('finishApplication')).toEqual(id);
    expect(await master.finish('APP_FAILED')).toEqual({ isUnregistered: true });
    expect(await rig.report(id)).toMatchObject({
      state: 'FINISHED',
      finalStatus: 'APP_FAILED',
      diagnostics: 'All done',
    });
    expect(rig.manager.summary().resources.used).toEqual({ memoryMb: 0, vcores: 0 });
  }));

test('a master that crashes is tried twice, and a blameless end does not count', () =>
  withResourceManager({}, async (rig) => {
    const node = await rig.node('nm1');
    const id = await rig.submit();
    const first = await rig.launched(node);
    await first.register();
    await node.exit(first.containerId, 1);
    await expect(first.allocate()).rejects.toMatchObject({ name: 'ApplicationAttemptNotFoundException' });
    await node.exit((await rig.launched(node)).containerId, -101);
    expect(await rig.report(id)).toMatchObject({ state: 'ACCEPTED', currentAttemptId: { attemptId: 3 } });

    await node.exit((await rig.launched(node)).containerId, 7, 'Out of luck');
    const report = await rig.report(id);
    expect(report).toMatchObject({ state: 'FAILED', finalStatus: 'APP_FAILED' });
    expect(report.diagnostics).toMatch(
      /failed 2 times due to AM Container for \S+_000003 exited with {2}exitCode: 7\n.*Out of luck/,
    );
    const { attempts } = await rig.client.call('getApplicationAttempts', { applicationId: id });
    expect(attempts.map(({ state }) => state)).toEqual(Array(3).fill('APP_ATTEMPT_FAILED'));
  }));

test('a silent master expires, and is killed', () =>
  withResourceManager({ 'yarn.am.liveness-monitor.expiry-interval-ms': '5000' }, async (rig) => {
    const node = await rig.node('nm1');
    const id = await rig.submit({ maxAppAttempts: 1 });
    const master = await rig.launched(node);
    expect((await node.next('killContainer')).containerId).toEqual(master.containerId);
    expect(await rig.report(id)).toMatchObject({
      state: 'FAILED',
      diagnostics: expect.stringContaining('timed out'),
    });
  }));

test('killing ends an application that runs, or one that waits', () =>
  withResourceManager({}, async (rig) => {
    const node = await rig.node('nm1');
    const ids = [await rig.submit(), await rig.submit({ resource: { memoryMb: 4096, vcores: 1 } })];
    const master = await rig.launched(node);
    expect((await rig.report(ids[1])).diagnostics).toEqual(
      expect.stringMatching(
        /ApplicationMasters in queue root.default hold 1024 MB, and the limit is 2048 MB/,
      ),
    );
    for (const applicationId of [...ids, ...ids]) {
      expect(await rig.client.call('forceKillApplication', { applicationId })).toEqual({
        isKillCompleted: true,
      });
      expect(await rig.report(applicationId)).toMatchObject({
        state: 'KILLED',
        finalStatus: 'APP_KILLED',
        diagnostics: expect.stringContaining('killed by user ann'),
      });
    }
    expect((await node.next('killContainer')).containerId).toEqual(master.containerId);
    expect(rig.manager.summary().queues[0]).toMatchObject({ applications: 0, used: { memoryMb: 0 } });
  }));

test.each([
  ['nowhere', 'to unknown queue: nowhere'],
  ['root', 'to non-leaf queue : root'],
])('an application sent to queue %s fails with the reason', (queue, reason) =>
  withResourceManager({}, async (rig) => {
    expect(await rig.report(await rig.submit({ queue }))).toMatchObject({
      state: 'FAILED',
      diagnostics: expect.stringContaining(reason),
    });
  }),
);

test.each([
  [{ resource: { memoryMb: 8193, vcores: 1 } }, 'yarn.scheduler.maximum-allocation-mb'],
  [{ resource: undefined }, 'no resources requested'],
  [{ amContainerSpec: undefined }, "lacks the ApplicationMaster's launch context"],
  [{ amContainerSpec: { tokens: Buffer.from('junk') } }, 'Bad header'],
  [{ nodeLabelExpression: 'gpu' }, 'label'],
])('a submission with %j is refused', (context, reason) =>
  withResourceManager({}, async (rig) => {
    await expect(rig.submit(context)).rejects.toThrow(reason);
    expect(rig.manager.summary().applications).toEqual([]);
  }),
);

test("the master's size may come as a request, as MapReduce sends it", () =>
  withResourceManager({}, async (rig) => {
    const node = await rig.node('nm1');
    await rig.submit({ resource: undefined, amContainerResourceRequests: [ask(1, 1536)] });
    await rig.launched(node);
    expect(rig.manager.summary().resources.used.memoryMb).toBe(2048);
  }));

test('the list is filtered, counts a repeated submission once, and forgets the oldest finished', () =>
  withResourceManager({ 'yarn.resourcemanager.max-completed-applications': '1' }, async (rig) => {
    const forgotten = await rig.submit({ queue: 'nowhere' });
    const failed = await rig.submit({ queue: 'nowhere' });
    const spark = await rig.submit({ applicationType: 'SPARK' });
    await rig.submit({ applicationId: spark });
    const list = async (filter) =>
      (await rig.client.call('getApplications', filter)).applications.map((each) => each.applicationId);
    expect(await list({})).toEqual([failed, spark]);
    expect(await list({ types: ['spark'], queues: ['default'], users: ['ann'] })).toEqual([spark]);
    expect(await list({ states: ['FAILED'] })).toEqual([failed]);
    await expect(rig.report(forgotten)).rejects.toMatchObject({ name: 'ApplicationNotFoundException' });
    const { queue } = await rig.client.call('getQueueInfo', {
      queueName: 'root',
      includeChildQueues: true,
      includeApplications: true,
    });
    expect(queue).toMatchObject({
      applications: [{ applicationId: spark }],
      children: [{ path: 'root.default', capacity: 1 }],
    });
  }));
