import { expect, test } from 'vitest';
import { formatApplicationId, formatContainerId } from '../../../shared/yarn/ids.ts';
import { ask, tokens, withResourceManager } from './wire-rig.ts';

const NOT_REGISTERED = { name: 'ApplicationMasterNotRegisteredException' };
const TWO_QUEUES = {
  'yarn.scheduler.capacity.root.queues': 'default,other',
  'yarn.scheduler.capacity.root.default.capacity': '50',
  'yarn.scheduler.capacity.root.other.capacity': '50',
  'yarn.cluster.max-application-priority': '9',
};

function running(...containers) {
  return containers.map(({ containerToken }) => tokens.verifyContainerToken(containerToken));
}

function ends({ completedContainers }) {
  return completedContainers.map(({ containerId, exitStatus }) => [containerId, exitStatus]);
}

/** A registered master and its three tasks, all on one node. */
async function busyCluster(rig, context = {}) {
  const node = await rig.node('nm1');
  const id = await rig.submit(context);
  const master = await rig.launched(node);
  await master.register();
  const tasks = (await master.allocate({ asks: [ask(3)] })).allocatedContainers;
  for (const task of tasks) await node.report(task.id, { state: 'C_RUNNING' });
  return { node, id, master, tasks };
}

test('running containers are adopted, and the others are reported as they ended', () =>
  withResourceManager({}, async (rig) => {
    const { node, id, master, tasks } = await busyCluster(rig);
    const [kept, ended, vanished] = tasks;
    await rig.restart();

    await expect(node.heartbeat()).rejects.toThrow('has no session');
    await node.register({
      liveContainers: running(master, kept),
      endedContainers: [{ containerId: ended.id, state: 'C_COMPLETE', exitStatus: 3 }],
    });
    await expect(master.allocate()).rejects.toMatchObject(NOT_REGISTERED);
    await master.register();
    const news = await master.allocate({ asks: [ask(3)] });
    expect(ends(news)).toEqual([
      [ended.id, 3],
      [vanished.id, -100],
    ]);
    expect(news.allocatedContainers.map((each) => formatContainerId(each.id))).toEqual([
      expect.stringMatching(/^container_e01_\d+_0001_01_000001$/),
      expect.stringMatching(/^container_e01_\d+_0001_01_000002$/),
    ]);
    expect((await node.heartbeat()).commands).toEqual([]);

    await master.finish('APP_SUCCEEDED');
    await node.exit(master.containerId, 0);
    expect(await rig.report(id)).toMatchObject({
      finalStatus: 'APP_SUCCEEDED',
      currentAttemptId: { attemptId: 1 },
    });
    expect(rig.manager.summary().resources.used.memoryMb).toBe(0);
  }));

test('an end is told again after a restart only if the master may have missed it', () =>
  withResourceManager({}, async (rig) => {
    const { node, master, tasks } = await busyCluster(rig);
    await node.exit(tasks[0].id, 1);
    await master.allocate();
    await master.allocate();
    await node.exit(tasks[1].id, 2);
    await rig.restart();
    await node.register({ liveContainers: running(master, tasks[2]) });
    await master.register();
    expect(ends(await master.allocate())).toEqual([[tasks[1].id, 2]]);
  }));

test('nothing is granted while a node with containers is missing, and it is given up after 10 s', () =>
  withResourceManager({}, async (rig) => {
    await rig.node('nm1');
    const master = await rig.unmanaged();
    const [task] = (await master.allocate({ asks: [ask(1)] })).allocatedContainers;
    await rig.restart();
    await master.register();
    await rig.sleep(5000);
    await rig.node('nm2');
    expect(await master.allocate({ asks: [ask(1)] })).toMatchObject({
      allocatedContainers: [],
      completedContainers: [],
    });
    await rig.sleep(5100);
    const news = await master.allocate();
    expect(ends(news)).toEqual([[task.id, -100]]);
    expect(news.allocatedContainers).toMatchObject([{ nodeId: { host: 'nm2' } }]);
  }));

test('a container that is released before its node returns is killed then', () =>
  withResourceManager({}, async (rig) => {
    const { node, master, tasks } = await busyCluster(rig);
    await rig.restart();
    await master.register();
    expect(ends(await master.allocate({ releases: [tasks[0].id] }))).toEqual([[tasks[0].id, -100]]);
    await node.register({ liveContainers: running(master, ...tasks) });
    expect((await node.heartbeat()).commands).toMatchObject([
      { killContainer: { containerId: tasks[0].id } },
    ]);
  }));

test('a new attempt is told of the kept containers of a node that returns late', () =>
  withResourceManager(
    { 'yarn.resourcemanager.work-preserving-recovery.scheduling-wait-ms': '0' },
    async (rig) => {
      const { node, tasks } = await busyCluster(rig, { keepContainersAcrossAttempts: true });
      const other = await rig.node('nm2');
      await node.exit({ ...tasks[0].id, id: 1 }, 1);
      const master = await rig.launched(other);
      await rig.restart();
      await other.register({ liveContainers: running(master) });
      expect((await master.register()).inheritedContainers).toEqual([]);

      await node.register({ liveContainers: running(...tasks) });
      const news = await master.allocate();
      expect(news.inheritedContainers).toEqual(tasks.map(({ containerToken, ...described }) => described));
      expect(news.nmTokens).toMatchObject([{ nodeId: { host: 'nm1' } }]);
      expect((await master.allocate()).inheritedContainers).toEqual([]);
    },
  ));

test('a master that went down with the cluster is started again at once', () =>
  withResourceManager({}, async (rig) => {
    await busyCluster(rig);
    await rig.restart();
    const node = await rig.node('nm1', { nodeId: { host: 'nm1', port: 2 } });
    const { containerId, tookMs } = await rig.timed(() => rig.launched(node));
    expect(containerId.appAttemptId.attemptId).toBe(2);
    expect(tookMs).toBeLessThan(1000);
    expect(rig.manager.summary().resources.used.memoryMb).toBe(1024);
  }));

test('an order to launch that never arrived costs no attempt', () =>
  withResourceManager({}, async (rig) => {
    const node = await rig.node('nm1');
    await rig.submit({ maxAppAttempts: 1 });
    await rig.sleep(100);
    await rig.restart();
    await node.register();
    expect(formatContainerId((await rig.launched(node)).containerId)).toMatch(
      /^container_e01_\d+_0001_01_000001$/,
    );
  }));

test('a verdict stands, although the master was never seen to exit', () =>
  withResourceManager({}, async (rig) => {
    const { node, id, master } = await busyCluster(rig);
    await master.finish('APP_SUCCEEDED');
    await rig.restart();
    expect(await master.finish('APP_FAILED')).toEqual({ isUnregistered: true });
    await node.register({ applications: [id] });
    expect(await node.next('finishApplication')).toEqual(id);
    expect(await rig.report(id)).toMatchObject({
      state: 'FINISHED',
      finalStatus: 'APP_SUCCEEDED',
      diagnostics: 'All done',
    });
  }));

test('finished applications read the same, and ids do not repeat when the clock goes back', () =>
  withResourceManager({}, async (rig) => {
    const { node, id } = await busyCluster(rig, { applicationName: 'kept', applicationTags: ['a'] });
    await rig.sleep(2000);
    await rig.client.call('forceKillApplication', { applicationId: id });
    await node.rpc.call('reportLogs', { session: node.session, applicationId: id, succeeded: false });
    await rig.submit({ queue: 'nowhere' });
    const before = await rig.client.call('getApplications', {});
    expect(before.applications[0].resourceUsage.vcoreSeconds).toBe(8);

    await rig.restart({}, (host) => ({ ...host, clock: { ...host.clock, wallMs: () => 1 } }));
    expect(await rig.client.call('getApplications', {})).toEqual(before);
    expect((await rig.submit()).clusterTimestamp).toBeGreaterThan(id.clusterTimestamp);
  }));

test('the latest finished applications come back from a checkpoint', () =>
  withResourceManager({ 'yarn.resourcemanager.max-completed-applications': '3' }, async (rig) => {
    const { node, id, master, tasks } = await busyCluster(rig);
    await node.exit(tasks[0].id, 7);
    // Four edits each, against a checkpoint after 4,000.
    const ids = await Promise.all(Array.from({ length: 1100 }, () => rig.submit({ queue: 'nowhere' })));
    await rig.restart({ 'yarn.resourcemanager.max-completed-applications': '2' });
    await node.register({ liveContainers: running(master, ...tasks.slice(1)) });
    await master.register();
    expect(ends(await master.allocate())).toEqual([[tasks[0].id, 7]]);
    const { applications, resources } = rig.manager.summary();
    expect(applications.map((each) => each.id)).toEqual([id, ...ids.slice(-2)].map(formatApplicationId));
    expect(resources.used.memoryMb).toBe(3072);
  }));

test('a move, a priority and a lifetime outlast a restart', () =>
  withResourceManager(TWO_QUEUES, async (rig) => {
    const applicationId = await rig.submit({ timeouts: [{ type: 'APP_TIMEOUT_LIFETIME', seconds: 60 }] });
    await rig.client.call('moveApplicationAcrossQueues', { applicationId, queue: 'other' });
    await rig.client.call('updateApplicationPriority', { applicationId, priority: { priority: 4 } });
    await rig.sleep(30_000);
    await rig.restart();
    expect(await rig.report(applicationId)).toMatchObject({
      state: 'ACCEPTED',
      queue: 'root.other',
      priority: { priority: 4 },
    });
    await rig.sleep(30_000);
    expect((await rig.report(applicationId)).state).toBe('KILLED');
  }));

test('an application whose queue is gone is killed, and says so', () =>
  withResourceManager({}, async (rig) => {
    const { node, id, master } = await busyCluster(rig);
    await rig.restart({
      'yarn.scheduler.capacity.root.queues': 'other',
      'yarn.scheduler.capacity.root.other.capacity': '100',
    });
    expect(await rig.report(id)).toMatchObject({
      state: 'KILLED',
      diagnostics: expect.stringContaining('queue root.default which no longer exists'),
    });
    await node.register({ liveContainers: running(master) });
    expect((await node.next('killContainer')).containerId).toEqual(master.containerId);
  }));

test('callers wait out a full disk, and nothing is acknowledged that was not stored', () =>
  withResourceManager({}, async (rig) => {
    const disk = { isFull: false };
    await rig.restart({}, (host) => ({
      ...host,
      async openStore(path) {
        const store = await host.openStore(path);
        const write = (changes) =>
          disk.isFull ? Promise.reject(new Error('no space left')) : store.write(changes);
        return { ...store, write };
      },
    }));
    disk.isFull = true;
    rig.host.clock.after(2500, () => Object.assign(disk, { isFull: false }));
    const { applicationId, tookMs } = await rig.timed(async () => ({ applicationId: await rig.submit() }));
    expect(tookMs).toBeGreaterThan(2500);
    await rig.restart();
    expect((await rig.report(applicationId)).state).toBe('ACCEPTED');
  }));
