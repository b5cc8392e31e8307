import { Configuration } from '../../../../shared/config/configuration.ts';
import { SchedulerRig } from '../scheduler-rig.ts';

/** `content` goes inside `<allocations>`. */
export function fairKeys(content, keys = {}) {
  return {
    'yarn.resourcemanager.scheduler.class': 'FairScheduler',
    'yarn.scheduler.fair.allocation.text': `<allocations>${content}</allocations>`,
    ...keys,
  };
}

/** Ten nodes of 10 GB and 20 cores. */
export function fairRig(content, keys = {}) {
  const rig = new SchedulerRig(new Configuration(fairKeys(content, keys)), { nodes: 0 });
  for (let count = 0; count < 10; count++) rig.addNode(10, { vcores: 20 });
  return rig;
}

/** Settings become elements, and `children` are further queues. */
export function queue(name, settings = {}, ...children) {
  const elements = Object.entries(settings).map(([tag, value]) => `<${tag}>${value}</${tag}>`);
  return `<queue name="${name}">${[...elements, ...children].join('')}</queue>`;
}
