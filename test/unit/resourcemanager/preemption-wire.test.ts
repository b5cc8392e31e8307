import { expect, test } from 'vitest';
import { ask, withResourceManager } from './wire-rig.ts';

const KEYS = {
  'yarn.scheduler.capacity.root.queues': 'default,urgent',
  'yarn.scheduler.capacity.root.default.capacity': '10',
  'yarn.scheduler.capacity.root.urgent.capacity': '90',
  'yarn.scheduler.capacity.root.default.user-limit-factor': '10',
  'yarn.resourcemanager.scheduler.monitor.enable': 'true',
  'yarn.resourcemanager.monitor.capacity.preemption.monitoring_interval': '1000',
  'yarn.resourcemanager.monitor.capacity.preemption.max_wait_before_kill': '2000',
};

test('a master is warned, and then hears that its newest container was preempted', () =>
  withResourceManager(KEYS, async (rig) => {
    const node = await rig.node('nm1');
    const borrower = await rig.unmanaged();
    const newest = (await borrower.allocate({ asks: [ask(4)] })).allocatedContainers[3].id;
    const owner = await rig.submit({ queue: 'urgent' });

    await rig.sleep(1500);
    expect((await rig.report(owner)).diagnostics).toContain('preemption will take back');
    const warning = await borrower.allocate();
    expect(warning.completedContainers).toEqual([]);
    expect(warning.preemption.contract).toMatchObject({
      containers: [{ id: newest }],
      resources: [{ resource: { resourceName: '*', numContainers: 1, capability: { memoryMb: 1024 } } }],
    });

    const end = { containerId: newest, exitStatus: -102, diagnostics: 'Container preempted by scheduler' };
    expect(await node.next('killContainer')).toMatchObject(end);
    await node.next('launchMaster');
    const news = await borrower.allocate();
    expect(news.completedContainers).toMatchObject([end]);
    expect(news.preemption).toBeUndefined();
    // It was held through one interval and the wait that follows the warning.
    const { resourceUsage } = await rig.report(borrower.applicationId);
    expect(resourceUsage.preemptedVcoreSeconds).toBe(3);
  }));

test('a preempted master does not use up an attempt', () =>
  withResourceManager(KEYS, async (rig) => {
    const node = await rig.node('nm1');
    const resource = { memoryMb: 4096, vcores: 1 };
    const borrower = await rig.submit({ resource, maxAppAttempts: 2 });
    await node.exit((await rig.launched(node)).containerId, 1);
    await (await rig.launched(node)).register();
    await rig.submit({ queue: 'urgent' });
    await rig.launched(node);
    expect(await rig.report(borrower)).toMatchObject({
      state: 'ACCEPTED',
      currentAttemptId: { attemptId: 3 },
    });
  }));
