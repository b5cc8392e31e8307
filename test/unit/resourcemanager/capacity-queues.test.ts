// Expected values are worked out by hand from the rules of Hadoop's CapacityScheduler, on 100 GB and 80 cores.
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { CapacityPolicy } from '../../../services/resourcemanager/capacity/policy.ts';
import { capacityConfig, GB, row, SchedulerRig } from './scheduler-rig.ts';

const AB = { 'root.queues': 'a,b', 'root.a.capacity': 30, 'root.b.capacity': 70 };
const ELASTIC = { ...AB, 'user-limit-factor': -1, 'maximum-am-resource-percent': 1 };
const NESTED = { ...AB, 'root.a.queues': 'x,y', 'root.a.x.capacity': 50, 'root.a.y.capacity': 50 };
const GPU = 'accessible-node-labels.gpu';

const queueOf = ({ scheduler }, name) => scheduler.queues.named(name)[0];
const gbOf = (claimants) => claimants.map(({ used }) => used.memoryMb / GB);

function standingGb(rig, name, bound = 'guarantee') {
  const { policy, unlabelled } = rig.scheduler;
  return policy.standing(queueOf(rig, name).accountIn(unlabelled))[bound].memoryMb / GB;
}

function route({ scheduler }, applicant) {
  const whole = { user: 'ann', groups: [], queue: '', applicationName: 'job', ...applicant };
  const routing = scheduler.policy.route(whole, scheduler.queues);
  return routing.refusal ?? routing.leaf.path;
}

describe('guarantees', () => {
  test.each([
    ['weights', ['1w', '3w', '6w'], [10, 30, 60]],
    ['absolute resources', ['[memory=10Gi]', '[memory=20480, vcores=4]', '[memory=0]'], [10, 20, 0]],
    [
      'absolute resources beyond the cluster',
      ['[memory=50Gi]', '[memory=50Gi]', '[memory=100Gi]'],
      [25, 25, 50],
    ],
    ['a mix', ['1w', '25', '[memory=20Gi,vcores=10%]'], [60, 20, 20]],
  ])('follow from %s', (name, capacities, gb) => {
    const names = ['a', 'b', 'c'];
    const rig = new SchedulerRig({
      'root.queues': names,
      'legacy-queue-mode.enabled': name !== 'a mix',
      ...Object.fromEntries(names.map((each, index) => [`root.${each}.capacity`, capacities[index]])),
    });
    expect(names.map((each) => standingGb(rig, each))).toEqual(gb);
  });

  test('in absolute resources stay as the cluster grows', () => {
    const rig = new SchedulerRig({
      'root.queues': 'a',
      'root.a.capacity': '[memory=150Gi]',
      'root.a.maximum-capacity': '[memory=160Gi]',
    });
    expect(standingGb(rig, 'a')).toBe(100);
    rig.addNode(100);
    expect([standingGb(rig, 'a'), standingGb(rig, 'a', 'maximum')]).toEqual([150, 160]);
  });
});

describe('two applications that want everything', () => {
  test.each([
    ['go by priority', {}, ['a', 'a'], [0, 100]],
    [
      'share a fair queue, whatever their priority',
      { 'root.a.ordering-policy': 'fair' },
      ['a', 'a'],
      [50, 50],
    ],
    [
      'divide the cores under the dominant calculator',
      { 'resource-calculator': 'org.apache.hadoop.yarn.util.resource.DominantResourceCalculator' },
      ['a', 'b'],
      [12, 28],
    ],
    ['take turns under max-parallel-apps', { 'root.max-parallel-apps': 1 }, ['a', 'b'], [0, 100]],
    ["take turns under their user's", { 'user.ann.max-parallel-apps': 1 }, ['a', 'b'], [0, 100]],
  ])('%s', (_name, keys, queues, gb) => {
    const rig = new SchedulerRig({ ...ELASTIC, ...keys });
    const claimants = queues.map((queue, priority) =>
      rig.submit(queue, [row('*', 100, { vcores: 2 })], { priority }),
    );
    rig.allocate();
    expect(gbOf(claimants)).toEqual(gb);
  });

  test("leave idle capacity to the queue of higher priority, if the parent's policy heeds it", () => {
    const rig = new SchedulerRig({
      ...ELASTIC,
      'root.queues': 'a,b,idle',
      'root.b.capacity': 20,
      'root.idle.capacity': 50,
      'root.b.priority': 1,
      'root.ordering-policy': 'priority-utilization',
    });
    const claimants = ['a', 'b'].map((queue) => rig.submit(queue, [row('*', 100)]));
    rig.allocate();
    expect(gbOf(claimants)).toEqual([30, 70]);
  });

  test("are limited by their users' weights", () => {
    const rig = new SchedulerRig({
      ...AB,
      'maximum-am-resource-percent': 1,
      'root.user-settings.b.o.b.weight': 0.5,
    });
    const claimants = ['ann', 'b.o.b'].map((user) => rig.submit('a', [row('*', 100)], { user }));
    rig.allocate();
    expect(gbOf(claimants)).toEqual([31, 16]);
  });

  test('split a label by its own capacities', () => {
    const rig = new SchedulerRig({
      ...ELASTIC,
      [`root.a.${GPU}.capacity`]: 90,
      [`root.b.${GPU}.capacity`]: 10,
    });
    rig.addNode(20, { label: 'gpu' });
    const claimants = ['a', 'b'].map((queue) =>
      rig.submit(queue, [row('*', 100, { label: 'gpu' })], { label: 'gpu' }),
    );
    rig.allocate();
    expect(gbOf(claimants)).toEqual([18, 2]);
  });
});

test.each([
  ['user-limit-factor', { 'root.a.user-limit-factor': 1 }],
  ['minimum-user-limit-percent', { 'root.a.minimum-user-limit-percent': 10 }],
])("a user's limit names %s when that binds", (key, keys) => {
  const rig = new SchedulerRig({ ...ELASTIC, ...keys });
  const ann = rig.submit('a', [row('*', 100)]);
  for (const grant of rig.allocate().slice(40)) rig.scheduler.release(grant);
  rig.scheduler.request(ann, [row('*', 100)]);
  rig.submit('a', [row('nowhere', 1), row('*', 1, { relaxLocality: false })], { user: 'bob' });
  rig.allocate();
  expect(rig.limitOn(ann)).toMatchObject({
    kind: 'user-limit',
    key: `yarn.scheduler.capacity.root.a.${key}`,
  });
});

describe('a queue inherits', () => {
  test('access, which it can widen but not narrow', () => {
    const rig = new SchedulerRig({
      ...NESTED,
      'root.acl_submit_applications': ' ',
      'root.acl_administer_queue': 'boss',
      'root.a.acl_submit_applications': ' staff',
      'root.a.x.acl_submit_applications': 'guest',
    });
    const may = (user, groups, access) =>
      ['x', 'y', 'b'].filter((name) =>
        rig.scheduler.policy.permits({ user, groups }, access, queueOf(rig, name)),
      );
    expect(may('ann', ['staff'], 'submit')).toEqual(['x', 'y']);
    expect(may('guest', [], 'submit')).toEqual(['x']);
    expect(may('staff', [], 'submit')).toEqual([]);
    expect(may('ann', ['staff'], 'administer')).toEqual([]);
    expect(may('boss', [], 'administer')).toEqual(['x', 'y', 'b']);
  });

  test('labels, sizes and lifetimes', () => {
    const rig = new SchedulerRig({
      ...NESTED,
      'root.a.accessible-node-labels': 'gpu',
      'root.a.default-node-label-expression': 'gpu',
      'root.a.maximum-allocation': 'memory-mb=4Gi,vcores=2',
      'root.a.maximum-application-lifetime': 100,
      'root.a.default-application-lifetime': 60,
      'root.a.y.accessible-node-labels': ' ',
      'root.a.y.maximum-allocation-mb': 2048,
      'root.a.y.maximum-application-lifetime': 30,
      'root.a.y.default-application-priority': 2,
    });
    const { policy } = rig.scheduler;
    expect(['x', 'y'].map((name) => policy.terms(queueOf(rig, name)))).toEqual([
      {
        defaultLabel: 'gpu',
        maximumSize: { memoryMb: 4096, vcores: 2 },
        defaultPriority: 0,
        defaultLifetimeMs: 60_000,
        maximumLifetimeMs: 100_000,
      },
      {
        defaultLabel: '',
        maximumSize: { memoryMb: 2048, vcores: 2 },
        defaultPriority: 2,
        defaultLifetimeMs: 30_000,
        maximumLifetimeMs: 30_000,
      },
    ]);
    expect(['x', 'y', 'b'].map((name) => policy.mayUseLabel(queueOf(rig, name), 'gpu'))).toEqual([
      true,
      false,
      true,
    ]);
  });
});

describe('mappings', () => {
  const QUEUES = {
    'root.queues': 'default,ann,ops,users',
    ...Object.fromEntries(['default', 'ann', 'ops', 'users'].map((name) => [`root.${name}.capacity`, '1w'])),
    'root.users.auto-queue-creation-v2.enabled': true,
  };
  const legacy = (rules) => ({ 'queue-mappings': rules });
  const json = (...rules) => ({
    'mapping-rule-format': 'json',
    'mapping-rule-json': JSON.stringify({
      rules: rules.map((rule) => ({ type: 'user', matches: '*', ...rule })),
    }),
  });
  const REJECTED = 'is rejected by mapping rule 1, in yarn.scheduler.capacity.mapping-rule-json';

  test.each([
    [legacy('u:%user:%user'), {}, 'root.ann'],
    [legacy('u:%user:%user,u:bob:ops'), { user: 'bob' }, 'root.default'],
    [legacy('u:bob:ann, g:staff:ops'), { groups: ['x', 'staff'] }, 'root.ops'],
    [legacy('u:%user:%secondary_group'), { groups: ['ann', 'x', 'ops'] }, 'root.ops'],
    [legacy('u:%user:users.%primary_group.%user'), { user: 'a.b', groups: ['g'] }, 'root.users.g.a_dot_b'],
    [legacy('u:ann:ann'), { queue: 'ops' }, 'root.ops'],
    [{ ...legacy('u:ann:ann'), 'queue-mappings-override.enable': true }, { queue: 'ops' }, 'root.ann'],
    [
      { ...legacy('u:ann:ann'), 'queue-mappings-override.enable': true },
      { queue: 'root.ops', resumed: true },
      'root.ops',
    ],
    [{ 'queue-mappings.app-name': 'job:ops' }, {}, 'root.ops'],
    [json({ policy: 'user', parentQueue: 'root.users' }), {}, 'root.users.ann'],
    [json({ policy: 'user', parentQueue: 'root.users', create: false }, { policy: 'user' }), {}, 'root.ann'],
    [json({ policy: 'setDefaultQueue', value: 'root.ops' }, { policy: 'defaultQueue' }), {}, 'root.ops'],
    [json({ policy: 'primaryGroup', fallbackResult: 'reject' }), {}, REJECTED],
    [json({ policy: 'reject', type: 'application', matches: 'job' }), {}, REJECTED],
    [{}, { queue: 'users' }, 'to non-leaf queue : users'],
    [{}, { queue: 'root.users.a.b.c' }, expect.stringContaining('to unknown queue')],
    [{}, { queue: 'root.users.' }, expect.stringContaining('to unknown queue')],
    [{}, { queue: 'root.ops.x' }, expect.stringContaining('to unknown queue')],
  ])('%j send %j to %s', (keys, applicant, outcome) => {
    expect(route(new SchedulerRig({ ...QUEUES, ...keys }), applicant)).toEqual(outcome);
  });

  test.each([
    [legacy('u:ann'), 'expected u:USER:QUEUE or g:GROUP:QUEUE, not u:ann'],
    [legacy('u:ann:nowhere'), 'queue-mappings names nowhere, which is no leaf queue'],
    [legacy('u:ann:ops.%user'), 'queue-mappings names ops.%user'],
    [json({ policy: 'custom' }), '"customPlacement" of rule 1: it is missing'],
    [json({ policy: 'user', type: 'group' }), `"matches" of rule 1: a group can't be matched with *`],
  ])('%j are refused', (keys, reason) => {
    expect(() => new SchedulerRig({ ...QUEUES, ...keys })).toThrow(reason);
  });
});

describe('queues made on demand', () => {
  const FLEXIBLE = {
    'root.queues': 'a',
    'root.a.capacity': '1w',
    'root.auto-queue-creation-v2.enabled': true,
    'root.auto-queue-creation-v2.max-queues': 3,
    'root.auto-queue-creation-v2.template.capacity': '2w',
    'root.*.auto-queue-creation-v2.leaf-template.maximum-capacity': 50,
  };

  function submit(rig, queue) {
    expect(route(rig, { queue })).toBe(queue);
    return rig.submit(queue, [row('*', 1)]);
  }

  test('follow their templates, whose keys count as honoured', () => {
    const config = capacityConfig(FLEXIBLE);
    const rig = new SchedulerRig(config);
    expect(config.unreadKeys()).toEqual([]);
    expect(standingGb(rig, 'a')).toBe(100);
    submit(rig, 'root.new');
    submit(rig, 'root.team.x');
    expect(['a', 'new', 'x'].map((name) => standingGb(rig, name))).toEqual([20, 40, 40]);
    expect(['new', 'x'].map((name) => standingGb(rig, name, 'maximum'))).toEqual([100, 50]);
  });

  test('make way when idle, and are otherwise limited in number', () => {
    const rig = new SchedulerRig(FLEXIBLE);
    const first = submit(rig, 'root.one');
    submit(rig, 'root.two');
    expect(route(rig, { queue: 'root.three' })).toContain('root.auto-queue-creation-v2.max-queues allows');
    rig.scheduler.removeClaimant(first);
    submit(rig, 'root.three');
    expect(rig.scheduler.queues.root.children.map(({ name }) => name)).toEqual(['a', 'two', 'three']);
    expect(rig.scheduler.policy.permits({ user: 'ann', groups: [] }, 'administer', first.queue)).toBe(true);
  });

  test('outlast a refresh while they have applications', () => {
    const rig = new SchedulerRig(FLEXIBLE);
    submit(rig, 'root.team.x');
    route(rig, { queue: 'root.idle' });
    rig.scheduler.reconfigure(new CapacityPolicy(capacityConfig({ ...FLEXIBLE, 'root.a.capacity': '6w' })));
    expect(rig.scheduler.queues.root.subtree().map(({ name }) => name)).toEqual(['root', 'a', 'team', 'x']);
    expect(standingGb(rig, 'x')).toBe(25);
  });

  test('under a managed parent are guaranteed their capacity while it lasts', () => {
    const rig = new SchedulerRig({
      ...AB,
      'root.b.auto-create-child-queue.enabled': true,
      'root.b.leaf-queue-template.capacity': 50,
    });
    const names = ['root.b.p', 'root.b.q', 'root.b.r'];
    const [first] = names.map((name) => submit(rig, name));
    const grants = rig.allocate();
    expect(names.map((name) => standingGb(rig, name))).toEqual([35, 35, 0]);
    rig.scheduler.release(grants.find(({ claim }) => claim.claimant === first));
    rig.scheduler.removeClaimant(first);
    expect(names.map((name) => standingGb(rig, name))).toEqual([0, 35, 35]);
  });
});

describe('a refresh', () => {
  const ONLY_B = { 'root.queues': 'b', 'root.b.capacity': 100 };
  const refresh = (rig, keys) => rig.scheduler.reconfigure(new CapacityPolicy(capacityConfig(keys)));
  const STOP = { 'root.a.state': 'STOPPED' };

  test.each([
    [
      ONLY_B,
      "Queue root.a can't be removed while it runs: set yarn.scheduler.capacity.root.a.state to STOPPED",
    ],
    [NESTED, "Queue root.a can't be given child queues while it runs"],
    [{ ...ONLY_B, ...STOP }, "Queue root.a can't be removed: it has unfinished applications"],
    [{ ...AB, ...STOP, 'root.a.auto-create-child-queue.enabled': true }, 'it has unfinished applications'],
    [{ ...AB, 'root.b.maximum-allocation-mb': 1024 }, "root.b.maximum-allocation can't fall below 8192 MB"],
  ])('to %j is refused, and changes nothing', (keys, reason) => {
    const rig = new SchedulerRig(AB);
    rig.submit('a');
    expect(() => refresh(rig, keys)).toThrow(reason);
    expect(standingGb(rig, 'a')).toBe(30);
  });

  test.each([
    [ONLY_B, ['b']],
    [NESTED, ['a', 'x', 'y', 'b']],
  ])('to %j is taken once the queue is stopped and empty', (keys, names) => {
    const rig = new SchedulerRig({ ...AB, ...STOP });
    refresh(rig, keys);
    expect(rig.scheduler.queues.root.subtree().map(({ name }) => name)).toEqual(['root', ...names]);
  });
});

test.each([
  ['root.a', 'maximum-capacity', { 'root.a.maximum-capacity': '2w' }, "can't be a weight"],
  ['root.a', 'capacity', { 'root.a.capacity': '[memory=1,gpus=2]' }, 'not gpus=2'],
  ['root.a', 'capacity', { 'root.a.capacity': '[memory=4GB]' }, 'such as 4096 or 4Gi'],
  [
    'root.a',
    'queues',
    { 'root.a.capacity': '[memory=9]', 'root.b.capacity': '[memory=9]' },
    'between a parent and its children',
  ],
  ['root', 'queues', { [`root.b.${GPU}.capacity`]: 40 }, 'for the label gpu add up to 40'],
  [
    'root.a.x',
    'accessible-node-labels',
    { 'root.a.accessible-node-labels': 'ssd', 'root.a.x.accessible-node-labels': 'gpu' },
    'root.a may not use',
  ],
  [
    'root.b',
    'default-node-label-expression',
    { 'root.b.accessible-node-labels': 'ssd', 'root.b.default-node-label-expression': 'gpu' },
    'not among',
  ],
  ['root.b', 'ordering-policy', { 'root.b.ordering-policy': 'lifo' }, 'fifo, fair'],
  ['root.b', 'user-settings.ann.weight', { 'root.b.user-settings.ann.weight': 2 }, 'at most 1'],
  [
    'root.b',
    'maximum-allocation-mb',
    { 'root.b.maximum-allocation-mb': 9000 },
    'yarn.scheduler.maximum-allocation-mb is 8192',
  ],
  [
    'root.b',
    'default-application-lifetime',
    { 'root.maximum-application-lifetime': 5, 'root.b.default-application-lifetime': 6 },
    'of 5 s',
  ],
])('a file is refused for %s, %s, with %j', (queue, key, keys, reason) => {
  const read = () => new CapacityPolicy(capacityConfig({ ...NESTED, ...keys }));
  expect(read).toThrow(`Queue ${queue}: yarn.scheduler.capacity.${queue}.${key} `);
  expect(read).toThrow(reason);
});

test("a leaf's key is reported when it is set on a parent", () => {
  const config = capacityConfig({ ...NESTED, 'root.a.user-limit-factor': 2 });
  new CapacityPolicy(config);
  expect(config.unreadKeys()).toEqual(['yarn.scheduler.capacity.root.a.user-limit-factor']);
});

test('in any mix of capacities, children are guaranteed no more than their parent, nor than their maximum', async () => {
  const capacity = fc.oneof(
    fc.nat(100).map(String),
    fc.nat(9).map((weight) => `${weight}w`),
    fc.nat(200).map((gb) => `[memory=${gb}Gi]`),
  );
  const children = fc.array(fc.tuple(capacity, fc.integer({ min: 1, max: 100 })), {
    minLength: 1,
    maxLength: 5,
  });
  await fc.assert(
    fc.property(children, (bounds) => {
      const names = bounds.map((_, index) => `q${index}`);
      const keys = {
        'legacy-queue-mode.enabled': false,
        ...AB,
        'root.a.capacity': '1w',
        'root.a.queues': names,
      };
      for (const [index, [least, most]] of bounds.entries()) {
        keys[`root.a.q${index}.capacity`] = least;
        keys[`root.a.q${index}.maximum-capacity`] = most;
      }
      const rig = new SchedulerRig(keys);
      const guarantees = names.map((name) => standingGb(rig, name));
      expect(guarantees.reduce((sum, gb) => sum + gb)).toBeLessThanOrEqual(30);
      for (const [index, gb] of guarantees.entries())
        expect(gb).toSatisfy((each) => each >= 0 && each <= bounds[index][1]);
    }),
    { seed: 1, numRuns: 100 },
  );
});
