// Expected messages and limits are those of RMAppImpl and RMAppAttemptImpl in Hadoop 3.5.
import { expect, test } from 'vitest';
import { formatAttemptId } from '../../../shared/yarn/ids.ts';
import { ask, tokens, withResourceManager } from './wire-rig.ts';

const GLOBAL_LIMIT = { 'yarn.resourcemanager.am.global.max-attempts': '4' };

test.each([
  [{}, 0, 'failed 2 times due to'],
  [{}, 5, 'failed 2 times due to'],
  [GLOBAL_LIMIT, 0, 'failed 2 times (global limit =4; local limit is =2) due to'],
  [GLOBAL_LIMIT, 3, 'failed 3 times (global limit =4; local limit is =3) due to'],
  [GLOBAL_LIMIT, 9, 'failed 4 times due to'],
])('under %j, an application that asks for %i attempts has %s', (keys, maxAppAttempts, message) =>
  withResourceManager(keys, async (rig) => {
    const node = await rig.node('nm1');
    const id = await rig.submit({ maxAppAttempts });
    let attempts = 0;
    for (; (await rig.report(id)).state !== 'FAILED'; attempts++)
      await node.exit((await rig.launched(node)).containerId, 1);
    expect((await rig.report(id)).diagnostics).toContain(message);
    expect(message).toContain(`failed ${attempts} times`);
  }),
);

test('an application that allows one attempt gets no second, even after a blameless end', () =>
  withResourceManager({}, async (rig) => {
    const node = await rig.node('nm1');
    const id = await rig.submit({ maxAppAttempts: 1 });
    await node.exit((await rig.launched(node)).containerId, -101);
    expect((await rig.report(id)).state).toBe('FAILED');
  }));

test('failures older than the validity interval are forgiven', () =>
  withResourceManager({}, async (rig) => {
    const node = await rig.node('nm1');
    const id = await rig.submit({ failuresValidityMs: 1000 });
    for (const lifeMs of [0, 1100, 1100, 500]) {
      const { containerId } = await rig.launched(node);
      await rig.sleep(lifeMs);
      await node.exit(containerId, 1);
    }
    expect(await rig.report(id)).toMatchObject({
      currentAttemptId: { attemptId: 4 },
      diagnostics: expect.stringContaining('failed 2 times in previous 1000 milliseconds due to'),
    });
  }));

test('a new attempt inherits the running tasks, and the news of those that ended', () =>
  withResourceManager({}, async (rig) => {
    const node = await rig.node('nm1');
    await rig.submit({ keepContainersAcrossAttempts: true });
    const first = await rig.launched(node);
    await first.register();
    const [kept, ended, unstarted] = (await first.allocate({ asks: [ask(9)] })).allocatedContainers;
    for (const { id } of [kept, ended]) await node.report(id, { state: 'C_RUNNING' });
    await node.exit(first.containerId, 1);
    await node.exit(ended.id, 5);

    const second = await rig.launched(node);
    const { inheritedContainers, inheritedNmTokens } = await second.register();
    expect(inheritedContainers).toMatchObject([{ id: kept.id, nodeId: kept.nodeId }]);
    const attemptId = second.containerId.appAttemptId;
    expect(inheritedNmTokens).toEqual([
      { nodeId: kept.nodeId, token: tokens.issueNmToken(attemptId, kept.nodeId, 'ann') },
    ]);
    expect(formatAttemptId(attemptId)).toMatch(/_000002$/);
    expect(await second.allocate({ releases: [kept.id] })).toMatchObject({
      allocatedContainers: [],
      completedContainers: [
        { containerId: unstarted.id, exitStatus: -100 },
        { containerId: ended.id, exitStatus: 5 },
        { containerId: kept.id, exitStatus: -100 },
      ],
    });
  }));

test('otherwise it starts with nothing: no containers, asks or blacklist', () =>
  withResourceManager({}, async (rig) => {
    const node = await rig.node('nm1');
    await rig.submit();
    const first = await rig.launched(node);
    await first.register();
    await first.allocate({ asks: [ask(9)] });
    await first.allocate({ blacklist: { additions: ['nm1'] } });
    await node.exit(first.containerId, 1);
    const second = await rig.launched(node);
    expect((await second.register()).inheritedContainers).toEqual([]);
    expect(await second.allocate()).toMatchObject({ allocatedContainers: [], completedContainers: [] });
    expect(rig.manager.summary().resources.used.memoryMb).toBe(1024);
  }));

test('an unmanaged master that keeps its containers may register again', () =>
  withResourceManager({}, async (rig) => {
    await rig.node('nm1');
    const master = await rig.unmanaged({ keepContainersAcrossAttempts: true });
    const [{ id }] = (await master.allocate({ asks: [ask(1)] })).allocatedContainers;
    expect((await master.register()).inheritedContainers).toMatchObject([{ id }]);
  }));

test.each([
  ['a crash', 1, '0.6', 'nm2'],
  ['too much memory', -104, '0.6', 'nm1'],
  ['a crash, where that would bar too many nodes', 1, '0.5', 'nm1'],
])(
  'with blacklisting, after %s the next master runs on the right node',
  (_, exitStatus, threshold, expected) =>
    withResourceManager(
      {
        'yarn.resourcemanager.am-scheduling.node-blacklisting-enabled': 'true',
        'yarn.resourcemanager.am-scheduling.node-blacklisting-disable-threshold': threshold,
      },
      async (rig) => {
        const node = await rig.node('nm1');
        await rig.node('nm2');
        const places = ['nm1', '/r1', '*'].map((resourceName) => ask(1, 1024, { resourceName }));
        await rig.submit({ amContainerResourceRequests: places });
        await node.exit((await rig.launched(node)).containerId, exitStatus);
        await rig.sleep(5000);
        expect(rig.manager.summary().applications[0].containers).toMatchObject([{ node: expected }]);
      },
    ),
);

test('only the end of long diagnostics is kept', () =>
  withResourceManager({ 'yarn.app.attempt.diagnostics.limit.kc': '1' }, async (rig) => {
    const { rpc, applicationId } = await rig.unmanaged();
    await rpc.call('finishApplicationMaster', { diagnostics: 'a'.repeat(5000) + 'z'.repeat(1024) });
    expect((await rig.report(applicationId)).diagnostics).toBe(
      `Diagnostic messages truncated, showing last 1024 chars out of 6024:\n...${'z'.repeat(1024)}`,
    );
  }));

test('a master hears of nodes that come and go, though it never used them', () =>
  withResourceManager({}, async (rig) => {
    const master = await rig.unmanaged();
    await rig.node('nm1');
    expect((await master.allocate()).updatedNodes).toMatchObject([
      { state: 'NS_RUNNING', updateType: 'NODE_USABLE' },
    ]);
    await rig.sleep(11_000);
    expect((await master.allocate()).updatedNodes).toMatchObject([
      { state: 'NS_LOST', updateType: 'NODE_UNUSABLE' },
    ]);
    expect((await master.allocate()).updatedNodes).toEqual([]);
  }));
