// Each limit is named with its numbers, and doing what the sentence says ends the wait.
import { expect, test } from 'vitest';
import { CAPACITY, capacity, SUCCESS, withAdministrator } from './admin-rig.ts';
import { ask } from './wire-rig.ts';

const QUARTER = {
  'root.queues': 'a,b',
  'root.a.capacity': 25,
  'root.b.capacity': 75,
  'user-limit-factor': 4,
};
const MASTER = "the ApplicationMaster's container of 1024 MB";

const FAIR = 'yarn.scheduler.fair';
const fair = (allocations, more = {}) => ({
  'yarn.resourcemanager.scheduler.class':
    'org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler',
  [`${FAIR}.allocation.text`]: `<allocations>${allocations}</allocations>`,
  ...more,
});
const queueA = (element, value) => `<queue name="a"><${element}>${value}</${element}></queue>`;

const on = (resourceName, more = {}) => ask(1, 1024, { resourceName, ...more });
const onlyOn = (host) => [on(host), on('*', { relaxLocality: false })];
const asking =
  (count, queue = 'a') =>
  (rig) =>
    rig.asking({ asks: [ask(count)] }, { queue });
const sized = (count, memoryMb, vcores) => ({
  asks: [ask(count, memoryMb, { capability: { memoryMb, vcores } })],
});

const thirdOfThree = (queue) => async (rig) => {
  await rig.submit({ queue });
  await rig.submit({ queue });
  return rig.submit({ queue });
};

async function behindOtherQueue(rig) {
  await rig.asking({ asks: [ask(16)] }, { queue: 'b' });
  return asking(2)(rig);
}

async function sentenceOf(rig, application) {
  const { stdout } = await rig.explain(application.id);
  expect(stdout).toBe(`${(await application.report()).diagnostics}\n`);
  return stdout.trim();
}

const isServed = async (application) => !(await application.report()).diagnostics.startsWith('Waiting');
async function untilServed(rig, application) {
  for (let seconds = 0; seconds < 60 && !(await isServed(application)); seconds++) await rig.sleep(1000);
  expect(await application.report()).toMatchObject({ diagnostics: '', finalStatus: 'APP_UNDEFINED' });
}

const keyIn = (sentence) => /yarn\.[\w.-]*\w/.exec(sentence)[0];

test.each([
  {
    name: "a queue's maximum",
    keys: { ...QUARTER, 'root.a.maximum-capacity': 25 },
    arrange: asking(8),
    says: `4 containers of 1024 MB: queue root.a holds 4096 MB, and the limit is 4096 MB; raise ${CAPACITY}.root.a.maximum-capacity`,
    cure: 50,
  },
  {
    name: "a parent's maximum",
    keys: { ...QUARTER, 'root.a.maximum-capacity': 25, 'root.a.queues': 'x', 'root.a.x.capacity': 100 },
    arrange: asking(8, 'x'),
    says: `4 containers of 1024 MB: queue root.a holds 4096 MB, and the limit is 4096 MB; raise ${CAPACITY}.root.a.maximum-capacity`,
    cure: 50,
  },
  {
    name: 'the user limit factor',
    keys: { ...QUARTER, 'user-limit-factor': 1 },
    arrange: asking(8),
    says: `3 containers of 1024 MB: user ann in queue root.a holds 5120 MB, and the limit is 4096 MB; raise ${CAPACITY}.root.a.user-limit-factor`,
    cure: 2,
  },
  {
    name: "a user's share among several",
    keys: { 'minimum-user-limit-percent': 50 },
    async arrange(rig) {
      await rig.asking({ asks: onlyOn('elsewhere') }, { user: 'bob' });
      return asking(12, 'default')(rig);
    },
    says: `3 containers of 1024 MB: user ann in queue root.default holds 9216 MB, and the limit is 8192 MB; raise ${CAPACITY}.root.default.minimum-user-limit-percent`,
    cure: 100,
  },
  {
    name: "a queue's ApplicationMasters",
    keys: { 'maximum-am-resource-percent': 0.125 },
    arrange: thirdOfThree('default'),
    says: `${MASTER}: the ApplicationMasters in queue root.default hold 2048 MB, and the limit is 2048 MB; raise ${CAPACITY}.root.default.maximum-am-resource-percent`,
    cure: 0.25,
  },
  {
    name: 'a maximum below one ApplicationMaster, before the limit on those',
    keys: { ...QUARTER, 'root.a.maximum-capacity': 25, 'maximum-am-resource-percent': 1 },
    async arrange(rig) {
      await rig.submit({ queue: 'a' });
      return rig.submit({ queue: 'a', resource: { memoryMb: 5120, vcores: 1 } });
    },
    says: `the ApplicationMaster's container of 5120 MB: queue root.a holds 1024 MB, and the limit is 4096 MB; raise ${CAPACITY}.root.a.maximum-capacity`,
    cure: 100,
  },
  {
    name: "a user's ApplicationMasters",
    keys: { ...QUARTER, 'user-limit-factor': 1, 'maximum-am-resource-percent': 0.5 },
    arrange: thirdOfThree('a'),
    says: `${MASTER}: the ApplicationMasters of user ann in queue root.a hold 2048 MB, and the limit is 2048 MB; raise ${CAPACITY}.root.a.maximum-am-resource-percent`,
    cure: 1,
  },
  {
    name: "a queue's running applications",
    keys: { 'root.default.max-parallel-apps': 2 },
    arrange: thirdOfThree('default'),
    says: `${MASTER}: queue root.default runs 2 applications, and the limit is 2 applications; raise ${CAPACITY}.root.default.max-parallel-apps`,
    cure: 3,
  },
  {
    name: "a user's running applications",
    keys: { 'user.ann.max-parallel-apps': 2 },
    arrange: thirdOfThree('default'),
    says: `${MASTER}: user ann runs 2 applications, and the limit is 2 applications; raise ${CAPACITY}.user.ann.max-parallel-apps`,
    cure: 3,
  },
  {
    name: 'a lack of preemption',
    keys: QUARTER,
    arrange: behindOtherQueue,
    says: '2 containers of 1024 MB: no node has that much free (of 16384 MB, root.b holds 16384 MB); queue root.a is below its guarantee of 4096 MB, but preemption is off: set yarn.resourcemanager.scheduler.monitor.enable to true',
    cure: true,
  },
])('$name, until its key is refreshed', ({ keys, arrange, says, cure }) =>
  withAdministrator(capacity(keys), async (rig) => {
    const application = await arrange(rig);
    await rig.sleep(20_000);
    const sentence = await sentenceOf(rig, application);
    expect(sentence).toBe(`Waiting for ${says}.`);
    rig.files[keyIn(sentence)] = `${cure}`;
    expect(await rig.rmadmin('-refreshQueues')).toEqual(SUCCESS);
    await untilServed(rig, application);
  }),
);

test.each([
  {
    file: (value) => queueA('maxResources', value),
    values: ['4096 mb, 16 vcores', '8192 mb, 16 vcores'],
    arrange: asking(8),
    says: '4 containers of 1024 MB and 1 vcore: queue root.a holds 4096 MB and 4 vcores, and the limit is 4096 MB and 16 vcores; raise maxResources of queue root.a',
  },
  {
    file: (value) => `<queue name="p" type="parent"><maxChildResources>${value}</maxChildResources></queue>`,
    values: ['4096 mb, 16 vcores', '8192 mb, 16 vcores'],
    arrange: asking(8, 'p.made'),
    says: '4 containers of 1024 MB and 1 vcore: queue root.p.made holds 4096 MB and 4 vcores, and the limit is 4096 MB and 16 vcores; raise maxChildResources of queue root.p',
  },
  {
    file: (value) => queueA('maxRunningApps', value),
    values: [2, 3],
    arrange: thirdOfThree('a'),
    says: `${MASTER} and 1 vcore: queue root.a runs 2 applications, and the limit is 2 applications; raise maxRunningApps of queue root.a`,
  },
  {
    file: (value) => `<user name="ann"><maxRunningApps>${value}</maxRunningApps></user>`,
    values: [2, 3],
    arrange: thirdOfThree('a'),
    says: `${MASTER} and 1 vcore: user ann runs 2 applications, and the limit is 2 applications; raise maxRunningApps of user ann`,
  },
  {
    file: (value) => queueA('maxAMShare', value),
    values: [0.125, 0.5],
    arrange: thirdOfThree('a'),
    says: `${MASTER} and 1 vcore: the ApplicationMasters in queue root.a hold 2048 MB and 2 vcores, and the limit is 2048 MB and 2 vcores; raise maxAMShare of queue root.a`,
  },
])(
  "a limit of the FairScheduler's, until its file is refreshed: %#",
  ({ file, values: [low, high], arrange, says }) =>
    withAdministrator(fair(file(low)), async (rig) => {
      const application = await arrange(rig);
      await rig.sleep(20_000);
      expect(await sentenceOf(rig, application)).toBe(`Waiting for ${says} in fair-scheduler.xml.`);
      Object.assign(rig.files, fair(file(high)));
      expect(await rig.rmadmin('-refreshQueues')).toEqual(SUCCESS);
      await untilServed(rig, application);
    }),
);

test('maxAMShare with no core free, until it is lifted for preemption to act', () => {
  const preempting = (more) =>
    fair(`<defaultFairSharePreemptionTimeout>5</defaultFairSharePreemptionTimeout>${more}`, {
      [`${FAIR}.preemption`]: 'true',
    });
  return withAdministrator(preempting(''), async (rig) => {
    await asking(16, 'b')(rig);
    const application = await rig.submit({ queue: 'a' });
    await rig.sleep(30_000);
    expect(await sentenceOf(rig, application)).toContain(
      'or set maxAMShare of queue root.a in fair-scheduler.xml to -1.',
    );
    Object.assign(rig.files, preempting(queueA('maxAMShare', -1)));
    await rig.rmadmin('-refreshQueues');
    await untilServed(rig, application);
  });
});

test("a lack of the FairScheduler's preemption, until it is on and the queue has a timeout", () =>
  withAdministrator(fair(''), async (rig) => {
    const application = await behindOtherQueue(rig);
    expect(await sentenceOf(rig, application)).toContain(
      `but preemption is off: set ${FAIR}.preemption to true, and give the queue a fairSharePreemptionTimeout.`,
    );
    Object.assign(
      rig.files,
      fair(queueA('fairSharePreemptionTimeout', 5), { [`${FAIR}.preemption`]: 'true' }),
    );
    expect(await rig.rmadmin('-refreshQueues')).toEqual(SUCCESS);
    await untilServed(rig, application);
  }));

test.each([
  {
    name: 'a lack of memory',
    set: {},
    arrange: asking(18, 'default'),
    says: '2 containers of 1024 MB: no node has that much free (of 16384 MB, root.default holds 16384 MB); no other queue has any to give back, so wait for containers to end, or raise yarn.nodemanager.resource.memory-mb',
    cure: 9216,
  },
  {
    name: 'a lack of cores',
    set: fair(''),
    arrange: (rig) => rig.asking(sized(5, 1024, 4), { queue: 'a' }),
    says: '1 container of 1024 MB and 4 vcores: no node has that much free (of 16384 MB and 16 vcores, root.a holds 4096 MB and 16 vcores); no other queue has any to give back, so wait for containers to end, or raise yarn.nodemanager.resource.cpu-vcores',
    cure: 12,
  },
  {
    name: 'the hope of a closer node',
    set: {
      'yarn.resourcemanager.nodemanagers.heartbeat-interval-ms': '60000',
      ...capacity({ 'rack-locality-additional-delay': 0 }),
    },
    arrange: (rig) => rig.asking({ asks: [on('elsewhere'), on('*')] }),
    says: `1 container of 1024 MB: it holds out for elsewhere before it takes room elsewhere; lower ${CAPACITY}.node-locality-delay`,
    cure: 0,
  },
])('$name, unless the cluster starts with its key changed', async ({ set, arrange, says, cure }) => {
  await withAdministrator(set, async (rig) => {
    expect(await sentenceOf(rig, await arrange(rig))).toBe(`Waiting for ${says}.`);
  });
  await withAdministrator({ ...set, [keyIn(says)]: `${cure}` }, async (rig) => {
    expect(await isServed(await arrange(rig))).toBe(true);
  });
});

test.each([
  ['2048 8', '2048 MB and 8 vcores', 'memory-mb'],
  ['8192 2', '8192 MB and 2 vcores', 'cpu-vcores'],
])('nodes that have shrunk to %s, until one grows', (size, described, key) =>
  withAdministrator(fair(''), async (rig) => {
    const other = await asking(16)(rig);
    const application = await rig.asking(sized(1, 4096, 3), { queue: 'a' });
    for (const node of ['nm1', 'nm2']) await rig.rmadmin(`-updateNodeResource ${node} ${size}`);
    await other.kill();
    expect(await sentenceOf(rig, application)).toBe(
      `Waiting for 1 container of 4096 MB and 3 vcores: the largest node has only ${described}; ask for less, or raise yarn.nodemanager.resource.${key}.`,
    );
    await rig.rmadmin('-updateNodeResource nm1 4096 3');
    await untilServed(rig, application);
  }),
);

test.each([
  {
    name: 'a blacklist',
    request: { asks: [ask(1)], blacklist: { additions: ['worker1', '/rack2'] } },
    says: 'every node that is large enough is on its blacklist (worker1, /rack2); the application has to take one off',
    cure: { blacklist: { removals: ['worker1'] } },
  },
  {
    name: 'a host that is not there',
    request: { asks: onlyOn('gone') },
    says: 'it accepts only gone, where no running node is large enough and off its blacklist; ask with relaxLocality',
    cure: { asks: [on('*')] },
  },
])('$name, until the application asks otherwise', ({ request, says, cure }) =>
  withAdministrator({}, async (rig) => {
    const application = await rig.asking(request);
    expect(await sentenceOf(rig, application)).toBe(`Waiting for 1 container of 1024 MB: ${says}.`);
    await application.allocate(cure);
    await untilServed(rig, application);
  }),
);

test('a host that is full, until the application takes any other', () =>
  withAdministrator({}, async (rig) => {
    const asks = onlyOn('worker1').map((row) => ({ ...row, numContainers: 9 }));
    const application = await rig.asking({ asks });
    expect(await sentenceOf(rig, application)).toBe(
      'Waiting for 1 container of 1024 MB: it accepts only worker1, where there is no room; ask with relaxLocality.',
    );
    await application.allocate({ asks: [on('*')] });
    await untilServed(rig, application);
  }));

test('a label that no node has, until one is given it', () => {
  const label = { 'root.default.accessible-node-labels': 'gpu' };
  const shares = {
    'root.accessible-node-labels.gpu.capacity': 100,
    'root.default.accessible-node-labels.gpu.capacity': 100,
  };
  return withAdministrator(capacity({ ...label, ...shares }), async (rig) => {
    await rig.rmadmin('-addToClusterNodeLabels gpu');
    const application = await rig.asking({ asks: [on('*', { nodeLabelExpression: 'gpu' })] });
    expect(await sentenceOf(rig, application)).toBe(
      'Waiting for 1 container of 1024 MB: there is no running node with the label gpu; change that with yarn rmadmin -replaceLabelsOnNode NODE=gpu.',
    );
    await rig.rmadmin('-replaceLabelsOnNode nm2=gpu');
    expect((await application.allocate()).hosts).toEqual(['worker2']);
    expect((await rig.rmadmin('-removeFromClusterNodeLabels gpu')).stderr).toMatch(
      /queue=root.default is using this label/,
    );
  });
});

test('a queue that has had its guarantee waits for larger nodes, not for preemption', () =>
  withAdministrator(capacity(QUARTER), async (rig) => {
    await asking(12, 'b')(rig);
    const application = await asking(5)(rig);
    expect(await sentenceOf(rig, application)).toBe(
      'Waiting for 1 container of 1024 MB: no node has that much free (of 16384 MB, root.b holds 12288 MB, root.a holds 4096 MB); queue root.a is guaranteed only 4096 MB, so wait for containers to end, or raise yarn.nodemanager.resource.memory-mb.',
    );
    await rig.rmadmin('-updateNodeResource nm1 9216 8');
    await untilServed(rig, application);
  }));

test('an application that does not wait, or does not exist', () =>
  withAdministrator({}, async (rig) => {
    const application = await asking(1, 'default')(rig);
    expect((await rig.explain(application.id)).stdout).toBe(
      'The application is RUNNING, and waits for nothing.\n',
    );
    await application.kill();
    expect((await rig.explain(application.id)).stdout).toMatch(
      /^The application is KILLED: .* killed by user ann/,
    );
    expect(await rig.explain('application_1_0001')).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining("doesn't exist"),
    });
    expect(await rig.explain('first')).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('Invalid ApplicationId: first'),
    });
  }));
