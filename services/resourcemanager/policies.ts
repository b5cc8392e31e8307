import type { Configuration } from '../../shared/config/configuration.ts';
import { readCapacityRules } from './capacity/configuration.ts';
import { CapacityPolicy } from './capacity/policy.ts';
import { readCapacityPreemption } from './preemption/capacity-settings.ts';
import type { Policy } from './scheduler/policy.ts';

/** The policy that the settings name, with its queues. Throws a `ConfigurationError` if they are invalid. */
export function choosePolicy(config: Configuration): Policy {
  return new CapacityPolicy(readCapacityRules(config), readCapacityPreemption(config));
}
