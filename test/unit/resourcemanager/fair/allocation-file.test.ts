import { expect, test } from 'vitest';
import { Allocations } from '../../../../services/resourcemanager/fair/allocations.ts';
import { resolve } from '../../../../services/resourcemanager/fair/amounts.ts';
import { choosePolicy } from '../../../../services/resourcemanager/policies.ts';
import { Configuration, ConfigurationError } from '../../../../shared/config/configuration.ts';
import { fairKeys, queue } from './rig.ts';

const read = (content) => new Allocations(`<allocations>${content}</allocations>`);
const rules = (...content) => `<queuePlacementPolicy>${content.join('')}</queuePlacementPolicy>`;

test.each([
  ['2048 mb, 3 vcores', 2048, 3],
  ['\r\n 3VCORES,2048.7MB ', 2048, 3],
  ['2048 mb 3 vcores', 2048, 3],
  ['vcores = 3, memory-mb=2048', 2048, 3],
  ['memory-mb=2048', 2048, Number.POSITIVE_INFINITY],
  ['25.5 %', 2550, 25],
  ['50% cpu, 10% memory', 1000, 50],
  ['vcores=50%', 10_000, 50],
])('maxResources may be %j', (text, memoryMb, vcores) => {
  const { maximum } = read(queue('a', { maxResources: text })).declared('root.a');
  expect(resolve(maximum, { memoryMb: 10_000, vcores: 100 })).toMatchObject({ memoryMb, vcores });
});

test.each([
  [queue('a', {}, queue('b', { weight: 'heavy' })), 'queue root.a.b: <weight> is "heavy": expected a number'],
  [queue('a', { weight: -1 }), 'queue root.a: <weight> is "-1": expected at least 0'],
  [queue('a', { maxResources: '2048 mb' }), 'queue root.a: <maxResources> is "2048 mb": expected "50%"'],
  [queue('a', { maxResources: '2 gb, 1 vcores' }), '<maxResources> is "2 gb, 1 vcores"'],
  [queue('a', { maxResources: 'memory-mb=1, vcores=5%' }), '<maxResources> is "memory-mb=1, vcores=5%"'],
  [
    queue('a', { minResources: '50%' }),
    'queue root.a: <minResources> is "50%": expected "4096 mb, 2 vcores"',
  ],
  [queue('a', { maxRunningApps: '' }), 'queue root.a: <maxRunningApps> is "": expected a whole number'],
  [queue('a', { schedulingPolicy: 'lifo' }), '<schedulingPolicy> is "lifo": expected one of fair, fifo, drf'],
  [
    queue('a', { schedulingPolicy: 'fifo' }, queue('b')),
    'queue root.a: <schedulingPolicy> fifo is only for leaf',
  ],
  [
    queue('a', { schedulingPolicy: 'drf' }),
    'queue root.a: <schedulingPolicy> is drf, so that of its parent root',
  ],
  [queue('a', { maxAMShare: 0.1 }, queue('b')), 'queue root.a: <maxAMShare> is only for leaf queues'],
  [queue('a', {}, queue('b.c')), 'a <queue> in queue root.a: its name "b.c" has a period'],
  [queue(' '), 'a <queue> in queue root: it has no name'],
  [queue('a') + queue('a'), 'queue root.a: it is declared twice'],
  [queue('root') + queue('a'), 'the other queues must be inside queue root'],
  ['<defaultQueueSchedulingPolicy>fifo</defaultQueueSchedulingPolicy>', 'expected one of fair, drf'],
  ['<user name="ann"><maxRunningApps>x</maxRunningApps></user>', 'user ann: <maxRunningApps> is "x"'],
  [rules('<rule name="specified"/>'), 'an application could pass every rule'],
  [rules('<rule name="user"/>', '<rule name="default"/>'), 'rule 1 decides for every application'],
  [rules('<rule name="luck"/>'), 'placement rule 1: name is "luck"'],
  [rules('<rule name="nestedUserQueue"/>'), 'placement rule 1: nestedUserQueue needs a rule inside it'],
  [rules('<rule name="default"><rule name="user"/></rule>'), "default can't have the rule user inside it"],
  ['\n<queue name="a">\n', 'line 3: '],
  ['<queue name="a">'.repeat(500) + '</queue>'.repeat(500), 'nested'],
])('invalid file %# is refused', (content, message) => {
  expect(() => read(content)).toThrow(ConfigurationError);
  expect(() => read(content)).toThrow(message);
});

test('a file of properties is not taken for an allocation file', () => {
  expect(() => new Allocations('<configuration/>')).toThrow('the top element is not <allocations>');
});

test('elements without effect are reported', () => {
  const content = `<!-- old --><reservation-agent>x</reservation-agent>${queue('a', { wieght: 2, weight: 3 })}`;
  const config = new Configuration(fairKeys(content));
  choosePolicy(config.with({}));
  expect(config.unhonoured()).toEqual([
    '<reservation-agent> in <allocations> of the allocation file',
    '<wieght> in queue root.a of the allocation file',
  ]);
});

test('the terms of preemption and the largest container pass down the tree', () => {
  const parent = {
    fairSharePreemptionTimeout: 7,
    allowPreemptionFrom: false,
    maxContainerAllocation: '2048 mb, 1 vcores',
  };
  const child = queue('b', { fairSharePreemptionThreshold: 2, allowPreemptionFrom: true });
  const file = read(
    `<defaultMinSharePreemptionTimeout>5</defaultMinSharePreemptionTimeout>${queue('a', parent, child)}`,
  );
  expect(file.declared('root.a.b')).toMatchObject({
    maximumSize: { memoryMb: 2048, vcores: 1 },
    preemption: { minShareTimeoutMs: 5000, fairShareTimeoutMs: 7000, threshold: 1, preemptable: false },
  });
});

test('an unknown scheduler is refused', () => {
  const config = new Configuration({ 'yarn.resourcemanager.scheduler.class': 'com.example.Mine' });
  expect(() => choosePolicy(config)).toThrow('expected the class CapacityScheduler or FairScheduler');
});
