import { ConfigurationError } from '../../../shared/config/configuration.ts';
import type { RereadSettings } from '../../../shared/config/daemon.ts';
import type { Context } from '../context.ts';
import { choosePolicy } from '../policies.ts';

/** The scheduler's own settings, and those of preemption. */
const QUEUE_KEYS =
  /^yarn\.(scheduler\.(capacity|fair)|resourcemanager\.(scheduler|monitor\.capacity))\.(?!address$)/;

/** Reads the queues' settings again. Returns those without effect. If it throws, nothing has changed. */
export async function refreshQueues(
  { host, scheduler, containers }: Context,
  reread: RereadSettings,
  changes?: Readonly<Record<string, string>>,
): Promise<string[]> {
  const { config, keep } = await reread(QUEUE_KEYS, changes);
  const policy = choosePolicy(config);
  if (policy.name !== scheduler.policy.name) {
    throw new ConfigurationError(
      `yarn.resourcemanager.scheduler.class: going from the ${scheduler.policy.name} to the ${policy.name} takes a restart`,
    );
  }
  scheduler.reconfigure(policy);
  containers.allocateSoon();
  await keep();
  const withoutEffect = [
    ...config.unreadKeys().filter((key) => QUEUE_KEYS.test(key)),
    ...config.unhonoured(),
  ];
  if (withoutEffect.length > 0)
    host.log.warn({ withoutEffect }, 'Queues refreshed, but some settings are not honoured');
  else host.log.info({}, 'Queues refreshed');
  return withoutEffect;
}
