import { type Configuration, ConfigurationError } from '../../../shared/config/configuration.ts';
import type { RereadSettings } from '../../../shared/config/daemon.ts';
import type { Context } from '../context.ts';
import { choosePolicy } from '../policies.ts';
import type { Policy } from '../scheduler/policy.ts';
import type { Scheduler } from '../scheduler/scheduler.ts';
import { type QueueSummary, summarizeQueues } from '../summary.ts';

/** The scheduler's own settings, and those of preemption. */
const QUEUE_KEYS =
  /^yarn\.(scheduler\.(capacity|fair)|resourcemanager\.(scheduler|monitor\.capacity))\.(?!address$)/;

export function describeQueues(
  { scheduler }: Context,
  config: Configuration,
): { scheduler: string; queues: QueueSummary[]; set: Record<string, string> } {
  const set = Object.entries(config.toRecord()).filter(([key]) => QUEUE_KEYS.test(key));
  return {
    scheduler: scheduler.policy.name,
    queues: summarizeQueues(scheduler),
    set: Object.fromEntries(set),
  };
}

/** Reads the queues' settings again. Returns those without effect. If it throws, nothing has changed. */
export async function refreshQueues(
  { host, scheduler, containers }: Context,
  reread: RereadSettings,
  changes?: Readonly<Record<string, string>>,
): Promise<string[]> {
  const { config, keep } = await reread(QUEUE_KEYS, changes);
  scheduler.reconfigure(successorPolicy(scheduler, config));
  containers.allocateSoon();
  await keep();
  const withoutEffect = settingsWithoutEffect(config);
  if (withoutEffect.length > 0)
    host.log.warn({ withoutEffect }, 'Queues refreshed, but some settings are not honoured');
  else host.log.info({}, 'Queues refreshed');
  return withoutEffect;
}

/** Throws or returns what `refreshQueues` would, and changes nothing. */
export async function validateQueues(
  { scheduler }: Context,
  reread: RereadSettings,
  changes?: Readonly<Record<string, string>>,
): Promise<string[]> {
  const { config } = await reread(QUEUE_KEYS, changes);
  scheduler.queues.check(successorPolicy(scheduler, config).layout(scheduler.queues, scheduler.policy));
  return settingsWithoutEffect(config);
}

function successorPolicy(scheduler: Scheduler, config: Configuration): Policy {
  const policy = choosePolicy(config);
  if (policy.name === scheduler.policy.name) return policy;
  throw new ConfigurationError(
    `yarn.resourcemanager.scheduler.class: going from the ${scheduler.policy.name} to the ${policy.name} takes a restart`,
  );
}

function settingsWithoutEffect(config: Configuration): string[] {
  return [...config.unreadKeys().filter((key) => QUEUE_KEYS.test(key)), ...config.unhonoured()];
}
