import { type Configuration, type Settings, setting } from '../../../shared/config/configuration.ts';
import { decimal, durationMs, flag, list, within } from '../../../shared/config/values.ts';

const MONITOR = 'yarn.resourcemanager.scheduler.monitor.';
const PREEMPTION = 'yarn.resourcemanager.monitor.capacity.preemption.';
const QUEUES = 'yarn.scheduler.capacity.';
const DISABLED = '.disable_preemption';
const POLICY = 'ProportionalCapacityPreemptionPolicy';

const fraction = within(decimal, 0, 1);

const table = {
  enabled: setting(`${MONITOR}enable`, flag, 'false'),
  monitors: setting(`${MONITOR}policies`, list, POLICY),
  observeOnly: setting(`${PREEMPTION}observe_only`, flag, 'false'),
  intervalMs: setting(`${PREEMPTION}monitoring_interval`, within(durationMs('ms'), 1), '3000'),
  waitMs: setting(`${PREEMPTION}max_wait_before_kill`, within(durationMs('ms'), 0), '15000'),
  mostPerRound: setting(`${PREEMPTION}total_preemption_per_round`, fraction, '0.1'),
  ignoredExcess: setting(`${PREEMPTION}max_ignored_over_capacity`, within(decimal, 0), '0.1'),
  pace: setting(`${PREEMPTION}natural_termination_factor`, fraction, '0.2'),
} as const;

export type CapacityPreemptionSettings = Settings<typeof table> &
  Readonly<{
    /** By path, for the queues that say. The others follow their parent. */
    exemptions: ReadonlyMap<string, boolean>;
  }>;

/** Undefined when nothing is to be preempted. */
export function readCapacityPreemption(config: Configuration): CapacityPreemptionSettings | undefined {
  const settings = config.read(table);
  const exemptions = new Map(
    config
      .keysUnder(QUEUES)
      .filter((key) => key.endsWith(DISABLED))
      .map((key) => [key.slice(QUEUES.length, -DISABLED.length), config.get(setting(key, flag, 'false'))]),
  );
  const { enabled, observeOnly, monitors } = settings;
  const isOn = enabled && !observeOnly && monitors.some((name) => name.endsWith(POLICY));
  return isOn ? { ...settings, exemptions } : undefined;
}
