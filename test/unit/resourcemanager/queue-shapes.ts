// One random queue tree, spelt for each policy: root.a with the leaves x and y, and the leaf root.b.
import * as fc from 'fast-check';
import { allocationText } from '../../../shared/config/allocation-file.ts';
import { Configuration } from '../../../shared/config/configuration.ts';
import { capacityConfig } from './scheduler-rig.ts';

export const LEAVES = ['root.a.x', 'root.a.y', 'root.b'];
export const LABEL = 'gpu';

export const between = (min, max) => fc.integer({ min, max });

/** Each queue's guarantee and maximum, as percentages of its parent's. */
export const shapes = fc
  .tuple(between(1, 99), between(1, 99), fc.array(between(0, 100), { minLength: 4, maxLength: 4 }))
  .map(([a, x, slack]) =>
    Object.entries({ 'root.a': a, 'root.b': 100 - a, 'root.a.x': x, 'root.a.y': 100 - x }).map(
      ([path, percent], at) => ({ path, percent, maximum: Math.min(100, percent + slack[at]) }),
    ),
  );

export function isWithin(path, ancestor) {
  return `${path}.`.startsWith(`${ancestor}.`);
}

/** The queue's `percent` or `maximum`, as a fraction of the cluster. */
export function shareOf(shape, path, kind) {
  return shape
    .filter((each) => isWithin(path, each.path))
    .reduce((share, each) => (share * each[kind]) / 100, 1);
}

function capacity(calculator) {
  return (shape, preempts) => {
    const keys = {
      'root.queues': 'a,b',
      'root.a.queues': 'x,y',
      'user-limit-factor': 1e6,
      'maximum-am-resource-percent': 1,
      'resource-calculator': `org.apache.hadoop.yarn.util.resource.${calculator}`,
      [`root.accessible-node-labels.${LABEL}.capacity`]: 100,
    };
    for (const { path, percent, maximum } of shape) {
      keys[`${path}.capacity`] = percent;
      keys[`${path}.maximum-capacity`] = maximum;
      keys[`${path}.accessible-node-labels`] = LABEL;
      keys[`${path}.accessible-node-labels.${LABEL}.capacity`] = percent;
    }
    return capacityConfig(keys).with({
      'yarn.resourcemanager.scheduler.monitor.enable': `${preempts}`,
      'yarn.resourcemanager.monitor.capacity.preemption.max_ignored_over_capacity': '0',
      'yarn.resourcemanager.monitor.capacity.preemption.max_wait_before_kill': '3000',
    });
  };
}

function fair(shape, preempts) {
  const element = (path, children = '') => {
    const { percent, maximum } = shape.find((each) => each.path === path);
    const most = shareOf(shape, path, 'maximum') * 100;
    const limit = maximum < 100 ? `<maxResources>${most.toFixed(4)}% memory, 100% cpu</maxResources>` : '';
    return `<queue name="${path.at(-1)}"><weight>${percent}</weight>${limit}${children}</queue>`;
  };
  return new Configuration({
    'yarn.resourcemanager.scheduler.class':
      'org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler',
    'yarn.scheduler.fair.preemption': `${preempts}`,
    'yarn.scheduler.fair.preemption.cluster-utilization-threshold': '0',
    'yarn.scheduler.fair.update-interval-ms': '3000',
    [allocationText.key]: `<allocations>
      <queueMaxAMShareDefault>-1</queueMaxAMShareDefault>
      <defaultFairSharePreemptionTimeout>1</defaultFairSharePreemptionTimeout>
      <defaultFairSharePreemptionThreshold>1</defaultFairSharePreemptionThreshold>
      ${element('root.a', element('root.a.x') + element('root.a.y'))}${element('root.b')}
    </allocations>`,
  });
}

const CAPACITY = {
  savesUp: true,
  maximumShare: (shape, path, label) => (label === LABEL ? 1 : shareOf(shape, path, 'maximum')),
};

/** In none of them does a limit on users or masters bind. */
export const POLICIES = [
  { ...CAPACITY, name: 'capacity by memory', configure: capacity('DefaultResourceCalculator') },
  {
    ...CAPACITY,
    name: 'capacity by dominant share',
    configure: capacity('DominantResourceCalculator'),
    countsCores: true,
    limitsCores: true,
  },
  {
    name: 'fair',
    configure: fair,
    countsCores: true,
    maximumShare: (shape, path) => shareOf(shape, path, 'maximum'),
  },
];
