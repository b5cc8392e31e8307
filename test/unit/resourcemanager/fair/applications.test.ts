import { expect, test } from 'vitest';
import { ask, withResourceManager } from '../wire-rig.ts';
import { fairKeys, queue } from './rig.ts';

test.each([
  [{ 'yarn.scheduler.increment-allocation-mb': '256' }, 1280],
  [
    {
      'yarn.scheduler.increment-allocation-mb': '256',
      'yarn.resource-types.memory-mb.increment-allocation': '512Mi',
    },
    1536,
  ],
  [{ 'yarn.scheduler.minimum-allocation-mb': '128' }, 2048],
])('with %j, an ask for 1100 MB gets %i', (keys, memoryMb) =>
  withResourceManager(fairKeys('', keys), async (rig) => {
    await rig.node('nm1');
    const { allocatedContainers } = await (await rig.unmanaged()).allocate({ asks: [ask(1, 1100)] });
    expect(allocatedContainers).toMatchObject([{ resource: { memoryMb } }]);
  }),
);

test('maxContainerAllocation refuses a larger container', () =>
  withResourceManager(fairKeys(queue('a', { maxContainerAllocation: '2048 mb, 1 vcores' })), async (rig) => {
    await rig.node('nm1');
    const master = await rig.unmanaged({ queue: 'a' });
    await expect(master.allocate({ asks: [ask(1, 3072)] })).rejects.toThrow('greater than maximum allowed');
  }));

test('maxAMShare holds back a managed master, says so, and does not count an unmanaged one', () =>
  withResourceManager(fairKeys(queue('a', { maxAMShare: 0.125 })), async (rig) => {
    await rig.node('nm1');
    const managed = await rig.submit({ queue: 'a' });
    const unmanaged = await rig.unmanaged({ queue: 'a' });
    expect((await unmanaged.allocate({ asks: [ask(1)] })).allocatedContainers).toHaveLength(1);
    expect((await rig.report(managed)).diagnostics).toContain(
      'raise maxAMShare of queue root.a in fair-scheduler.xml',
    );
  }));

test.each([
  [{ maxRunningApps: 0 }, 'would violate the maxRunningApps of queue root.b'],
  [{ maxResources: '1024 mb, 4 vcores' }, 'would violate the maxResources of queue root.b'],
])('a move to a queue with %j is refused', (limit, reason) =>
  withResourceManager(fairKeys(queue('a') + queue('b', limit)), async (rig) => {
    await rig.node('nm1');
    const { applicationId, allocate } = await rig.unmanaged({ queue: 'a' });
    await allocate({ asks: [ask(2)] });
    const move = rig.client.call('moveApplicationAcrossQueues', { applicationId, queue: 'b' });
    await expect(move).rejects.toThrow(reason);
  }),
);
