// Expected classes and messages are those of ClientRMService, RMAppManager and SchedulerUtils in Hadoop 3.5.
import { describe, expect, test } from 'vitest';
import { formatExpiry, parseExpiry } from '../../../shared/yarn/expiry.ts';
import { ask, withResourceManager } from './wire-rig.ts';

const LIFETIME = 'APP_TIMEOUT_LIFETIME';

/** Two queues, `default` and `other`. The keys are given without their prefix. */
function queues(keys = {}) {
  const all = {
    'root.queues': 'default,other',
    'root.default.capacity': '50',
    'root.other.capacity': '50',
    ...keys,
  };
  return Object.fromEntries(
    Object.entries(all).map(([key, value]) => [`yarn.scheduler.capacity.${key}`, value]),
  );
}

function refusal(name, text) {
  return { name, message: expect.stringContaining(text) };
}

describe('a request', () => {
  const FAIR = {
    'yarn.resourcemanager.scheduler.class':
      'org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler',
  };
  test.each([
    [{}, 1, 1024],
    [{}, 1025, 2048],
    [{ 'yarn.scheduler.maximum-allocation-mb': '3000' }, 2100, 3000],
    [{ ...FAIR, 'yarn.scheduler.increment-allocation-mb': '256' }, 1025, 1280],
    [{ ...FAIR, 'yarn.resource-types.memory-mb.increment-allocation': '100' }, 1, 1100],
  ])('under %j for %i MB gets %i', (keys, wantedMb, memoryMb) =>
    withResourceManager(keys, async (rig) => {
      await rig.node('nm1');
      const master = await rig.unmanaged();
      expect((await master.allocate({ asks: [ask(1, wantedMb)] })).allocatedContainers).toMatchObject([
        { resource: { memoryMb } },
      ]);
    }),
  );

  const LABELLED = {
    'minidoop.resourcemanager.node-labels': 'nm2=gpu',
    ...queues({
      'root.accessible-node-labels.gpu.capacity': '100',
      'root.default.accessible-node-labels': 'gpu,ssd',
      'root.default.accessible-node-labels.gpu.capacity': '100',
      'root.other.accessible-node-labels': ' ',
      'root.other.maximum-allocation-mb': '2048',
    }),
  };
  const BAD_SIZE = 'InvalidResourceRequestException';
  const BAD_LABEL = 'InvalidLabelResourceRequestException';
  test.each([
    [
      'default',
      ask(1, 4097),
      BAD_SIZE,
      "the largest node's yarn.nodemanager.resource.memory-mb sets at 4096",
    ],
    ['other', ask(1, 2049), BAD_SIZE, 'queue root.other sets at 2048'],
    ['default', ask(1, -1), BAD_SIZE, 'less than 0'],
    [
      'default',
      ask(1, 1, { nodeLabelExpression: 'gpu', resourceName: 'nm2' }),
      BAD_LABEL,
      'resource name = nm2',
    ],
    ['default', ask(1, 1, { nodeLabelExpression: 'gpu&&ssd' }), BAD_LABEL, 'more than one node label'],
    ['default', ask(1, 1, { nodeLabelExpression: 'ssd' }), BAD_LABEL, 'cluster do not contain'],
    ['other', ask(1, 1, { nodeLabelExpression: 'gpu' }), BAD_LABEL, "doesn't have permission to access"],
  ])('in queue %s is refused at once (%#)', (queue, request, name, text) =>
    withResourceManager(LABELLED, async (rig) => {
      await rig.node('nm1');
      const master = await rig.unmanaged({ queue });
      await expect(master.allocate({ asks: [request] })).rejects.toMatchObject(refusal(name, text));
      await expect(
        rig.submit({
          queue,
          amContainerResourceRequests: request.resourceName === '*' ? [request] : [request, ask(1)],
        }),
      ).rejects.toMatchObject({ name });
    }),
  );

  test.each([
    ['its own', {}, undefined, 'gpu', 'nm2'],
    ["its application's", {}, 'gpu', undefined, 'nm2'],
    [
      "its queue's",
      { 'yarn.scheduler.capacity.root.default.default-node-label-expression': 'gpu' },
      undefined,
      undefined,
      'nm2',
    ],
    ['an empty', {}, 'gpu', '', 'nm1'],
  ])('follows %s label', (_, keys, ofApplication, nodeLabelExpression, host) =>
    withResourceManager({ ...LABELLED, ...keys }, async (rig) => {
      for (const name of ['nm1', 'nm2']) await rig.node(name);
      const master = await rig.unmanaged({ nodeLabelExpression: ofApplication });
      const { allocatedContainers } = await master.allocate({
        asks: [ask(2, 1024, { nodeLabelExpression })],
      });
      expect(allocatedContainers.map(({ nodeId }) => nodeId.host)).toEqual([host, host]);
    }),
  );
});

describe('a lifetime', () => {
  const LIMITED = queues({
    'root.other.default-application-lifetime': '30',
    'root.other.maximum-application-lifetime': '100',
  });
  test.each([
    ['default', 500, 500],
    ['other', undefined, 30],
    ['other', 70, 70],
    ['other', 500, 100],
  ])('in queue %s, asked for as %s s, is %i s', (queue, seconds, expected) =>
    withResourceManager(LIMITED, async (rig) => {
      const id = await rig.submit({ queue, timeouts: seconds ? [{ type: LIFETIME, seconds }] : [] });
      await rig.sleep(expected * 1000 - 500);
      expect((await rig.report(id)).state).toBe('ACCEPTED');
      await rig.sleep(1000);
      expect(await rig.report(id)).toMatchObject({
        state: 'KILLED',
        diagnostics: expect.stringContaining('exceeded the lifetime period'),
      });
    }),
  );

  test("can be changed, up to the queue's maximum and never into the past", () =>
    withResourceManager(LIMITED, async (rig) => {
      await expect(rig.submit({ timeouts: [{ type: LIFETIME, seconds: 0 }] })).rejects.toMatchObject(
        refusal('YarnException', 'Invalid application timeout'),
      );
      const applicationId = await rig.submit({ queue: 'other' });
      const { submitTimeMs } = await rig.report(applicationId);
      const expireAfter = (ms) =>
        rig.client.call('updateApplicationTimeouts', {
          applicationId,
          timeouts: [{ type: LIFETIME, expiry: formatExpiry(submitTimeMs + ms) }],
        });
      await expect(expireAfter(-1)).rejects.toMatchObject(refusal('YarnException', 'less than current time'));
      expect(parseExpiry((await expireAfter(999_000)).timeouts[0].expiry)).toBe(submitTimeMs + 100_000);
      await rig.sleep(99_000);
      expect((await rig.report(applicationId)).state).toBe('ACCEPTED');
    }));
});

test('a raised priority is capped, is told to the master, and is served first', () =>
  withResourceManager({ 'yarn.cluster.max-application-priority': '5' }, async (rig) => {
    const node = await rig.node('nm1', { capability: { memoryMb: 8192, vcores: 8 } });
    const [early, late] = [await rig.unmanaged(), await rig.unmanaged()];
    const [held] = (await early.allocate({ asks: [ask(99)] })).allocatedContainers;
    await late.allocate({ asks: [ask(1)] });
    const change = { applicationId: late.applicationId, priority: { priority: 8 } };
    expect(await rig.client.call('updateApplicationPriority', change)).toEqual({ priority: { priority: 5 } });
    await node.exit(held.id, 0);
    expect(await late.allocate()).toMatchObject({
      allocatedContainers: [{}],
      applicationPriority: { priority: 5 },
    });
  }));

test('a move takes the containers along, and only to a running leaf', () =>
  withResourceManager(
    queues({ 'root.queues': 'default,other,shut', 'root.shut.capacity': '0', 'root.shut.state': 'STOPPED' }),
    async (rig) => {
      await rig.node('nm1');
      const master = await rig.unmanaged();
      await master.allocate({ asks: [ask(1)] });
      const move = (queue) =>
        rig.client.call('moveApplicationAcrossQueues', { applicationId: master.applicationId, queue });
      await expect(move('nowhere')).rejects.toMatchObject(refusal('YarnException', "doesn't exist"));
      await expect(move('root')).rejects.toMatchObject(refusal('YarnException', 'is not a Leaf Queue'));
      await expect(move('shut')).rejects.toMatchObject(refusal('YarnException', 'STOPPED'));
      await move('other');
      const used = rig.manager.summary().queues.map(({ path, used }) => [path, used.memoryMb]);
      expect(Object.fromEntries(used)).toMatchObject({ 'root.default': 0, 'root.other': 1024 });
      await master.finish('APP_SUCCEEDED');
      await expect(move('default')).rejects.toMatchObject(
        refusal('YarnException', 'App in FINISHED state cannot be moved.'),
      );
    },
  ));

describe('with access lists', () => {
  const GUARDED = {
    'yarn.acl.enable': 'true',
    'yarn.admin.acl': ' wheel',
    'hadoop.user.group.static.mapping.overrides': 'root=wheel;vera=viewers;sam=staff',
    ...queues({
      'root.acl_submit_applications': ' ',
      'root.acl_administer_queue': ' ',
      'root.default.acl_submit_applications': 'olga staff',
      'root.default.acl_administer_queue': 'quinn',
    }),
  };
  const DENIED = refusal('YarnException', 'org.apache.hadoop.security.AccessControlException: User ');
  const acls = [
    { accessType: 'APPACCESS_VIEW_APP', acl: ' viewers' },
    { accessType: 'APPACCESS_MODIFY_APP', acl: 'max' },
  ];

  async function submitAs(rig, user, queue = 'default') {
    const client = rig.clientOf(user);
    const { applicationId } = await client.call('getNewApplication', {});
    await client.call('submitApplication', {
      context: { applicationId, queue, unmanagedAm: true, amContainerSpec: { acls } },
    });
    return applicationId;
  }

  test('a queue takes only its submitters and administrators', () =>
    withResourceManager(GUARDED, async (rig) => {
      for (const user of ['olga', 'sam', 'quinn']) await submitAs(rig, user);
      await expect(submitAs(rig, 'vera')).rejects.toMatchObject(DENIED);
      await expect(submitAs(rig, 'olga', 'other')).rejects.toMatchObject(DENIED);
      const move = { applicationId: await submitAs(rig, 'olga'), queue: 'other' };
      await expect(rig.clientOf('olga').call('moveApplicationAcrossQueues', move)).rejects.toMatchObject(
        DENIED,
      );
      expect(rig.manager.summary().applications.map(({ user }) => user)).toEqual([
        'olga',
        'sam',
        'quinn',
        'olga',
      ]);
    }));

  test.each([
    ['olga', true, true],
    ['ann', true, true],
    ['root', true, true],
    ['quinn', true, true],
    ['vera', true, false],
    ['max', false, true],
    ['sam', false, false],
    ['wheel', false, false],
  ])("%s may view olga's application: %s, and kill it: %s", (user, mayView, mayKill) =>
    withResourceManager(GUARDED, async (rig) => {
      const applicationId = await submitAs(rig, 'olga');
      const client = rig.clientOf(user);
      const kill = client.call('forceKillApplication', { applicationId });
      await (mayKill ? kill : expect(kill).rejects.toMatchObject(DENIED));
      await rig.restart();
      const { report } = await client.call('getApplicationReport', { applicationId });
      expect([report.diagnostics !== 'N/A', report.state === 'KILLED']).toEqual([mayView, mayKill]);
    }),
  );
});
