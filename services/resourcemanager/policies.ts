import { type Configuration, setting } from '../../shared/config/configuration.ts';
import type { Parser } from '../../shared/config/values.ts';
import { CapacityPolicy } from './capacity/policy.ts';
import { FairPolicy } from './fair/policy.ts';
import type { Policy } from './scheduler/policy.ts';

/** With or without its Java package. */
const policyName: Parser<Policy['name']> = (className) => {
  const name = className.split('.').at(-1);
  if (name === 'CapacityScheduler' || name === 'FairScheduler') return name;
  throw new Error('expected the class CapacityScheduler or FairScheduler');
};

const schedulerClass = setting('yarn.resourcemanager.scheduler.class', policyName, 'CapacityScheduler');

/** The policy that the settings name, with its queues. Throws a `ConfigurationError` if they are invalid. */
export function choosePolicy(config: Configuration): Policy {
  if (config.get(schedulerClass) === 'FairScheduler') return new FairPolicy(config);
  return new CapacityPolicy(config);
}
