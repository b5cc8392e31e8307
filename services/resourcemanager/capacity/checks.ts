// What makes a file invalid although each of its values is well formed, and what makes a refresh so.
import { ConfigurationError } from '../../../shared/config/configuration.ts';
import { flag } from '../../../shared/config/values.ts';
import { DOMINANT } from '../scheduler/calculator.ts';
import { NO_LABEL } from '../scheduler/partition.ts';
import { NOTHING, type Portion, type Unit, unitsOf } from './allotment.ts';
import { labelled, type QueueKeys } from './keys.ts';
import { type Bounds, MANAGED, type QueueRules, queueState } from './rules.ts';
import { table } from './settings.ts';

/** How far from 100 the percentages of siblings may add up, so that thirds can be written. */
const SUM_TOLERANCE_PERCENT = 0.05;
const UNIT_NAMES = { percent: 'percentages', weight: 'weights', absolute: 'absolute resources' };

/** `above` is its parent, then each queue above that. */
export function checkQueue(rules: QueueRules, above: readonly QueueRules[]): void {
  for (const [label, bounds] of rules.bounds) {
    const { unit, amount } = bounds.capacity.memoryMb;
    if (above.length === 0 && unit === 'percent' && amount !== 100)
      throw rules.keys.invalid(labelled(label, 'capacity'), `is ${amount}: expected 100`);
    checkPercentMaximum(rules, above, label);
    checkAbsoluteMaximum(rules, bounds, above, label);
  }
  checkUserWeights(rules);
}

export function checkChildren(
  parent: QueueRules,
  children: readonly QueueRules[],
  legacyMode: boolean,
): void {
  if (children.length === 0) return;
  if (parent.creation?.scheme === 'managed')
    throw parent.keys.invalid('queues', `names queues, but ${MANAGED}.enabled leaves no place for them`);
  if (!legacyMode) return;
  const unit = commonUnit(parent, children);
  const isAbsolute = capacityOf(parent, NO_LABEL).unit === 'absolute';
  if (parent.keys.path !== 'root' && isAbsolute !== (unit === 'absolute'))
    throw mixed(parent, 'absolute resources with other capacities between a parent and its children');
  for (const label of new Set([parent, ...children].flatMap(({ bounds }) => [...bounds.keys()]))) {
    const sum = children.reduce((total, child) => total + capacityOf(child, label).amount, 0);
    if (unit === 'percent') checkPercentSum(parent, sum, label);
    if (unit === 'absolute') checkAbsoluteSum(parent, sum, label);
  }
}

/** `keys` are the new ones under the queue's path, and `next` is undefined if the queue is gone. */
export function checkChange(former: QueueRules, next: QueueRules | undefined, keys: QueueKeys): void {
  const isStopped = former.stopped || next?.stopped || keys.get('state', queueState) === 'STOPPED';
  const mustStop = (change: string): ConfigurationError =>
    new ConfigurationError(
      `Queue ${keys.path} can't ${change} while it runs: set ${keys.fullKey('state')} to STOPPED`,
    );
  if (next === undefined) {
    if (!isStopped) throw mustStop('be removed');
  } else if (former.leaf !== undefined && next.leaf === undefined) {
    if (!isStopped) throw mustStop('be given child queues');
  } else if ((former.creation?.scheme === 'managed') !== (next.creation?.scheme === 'managed')) {
    throw keys.invalid(`${MANAGED}.enabled`, "can't change for a parent without a restart");
  } else if (next.leaf !== undefined) {
    const [before, after] = [former.terms.maximumSize, next.terms.maximumSize];
    // Running applications were told the former size, and may ask for it.
    if (before && after && !DOMINANT.fits(before, after))
      throw keys.invalid(
        'maximum-allocation',
        `can't fall below ${before.memoryMb} MB and ${before.vcores} vcores without a restart`,
      );
  }
}

function capacityOf({ bounds }: QueueRules, label: string): Portion {
  return (bounds.get(label)?.capacity ?? NOTHING).memoryMb;
}

function commonUnit(parent: QueueRules, children: readonly QueueRules[]): Unit {
  const capacities = children.flatMap(({ bounds }) => [...bounds.values()].map(({ capacity }) => capacity));
  // A capacity of 0% is also that of a queue that states none.
  const stated = capacities.filter(({ memoryMb }) => memoryMb.unit !== 'percent' || memoryMb.amount > 0);
  const units = [...new Set(stated.flatMap(unitsOf))];
  if (units.length > 1) throw mixed(parent, units.map((unit) => UNIT_NAMES[unit]).join(' and '));
  return units[0] ?? 'percent';
}

function mixed({ keys }: QueueRules, what: string): ConfigurationError {
  return keys.invalid('queues', `mixes ${what}: use one kind, or set ${table.legacyMode.key} to false`);
}

function checkPercentSum(parent: QueueRules, sum: number, label: string): void {
  const { unit, amount } = capacityOf(parent, label);
  const isStated = parent.bounds.has(label) && unit === 'percent';
  const isFree = !isStated || parent.keys.get('allow-zero-capacity-sum', flag);
  const allowed = isFree ? [100, 0] : [amount === 0 ? 0 : 100];
  if (allowed.some((expected) => Math.abs(sum - expected) <= SUM_TOLERANCE_PERCENT)) return;
  throw parent.keys.invalid('queues', `${addUp(label)} ${rounded(sum)}: expected ${allowed[0]}`);
}

function checkAbsoluteSum(parent: QueueRules, sumMb: number, label: string): void {
  const { unit, amount } = capacityOf(parent, label);
  if (unit === 'absolute' && amount > 0 && sumMb > amount)
    throw parent.keys.invalid('queues', `${addUp(label)} ${sumMb} MB: expected at most its own ${amount} MB`);
}

function addUp(label: string): string {
  return `names queues whose capacities${label === NO_LABEL ? '' : ` for the label ${label}`} add up to`;
}

function checkPercentMaximum(rules: QueueRules, above: readonly QueueRules[], label: string): void {
  const percentOfCluster = (bound: keyof Bounds): number =>
    [rules, ...above].slice(0, -1).reduce((product, { bounds }) => {
      const portion = bounds.get(label)?.[bound].memoryMb;
      return portion?.unit === 'percent' ? (product * portion.amount) / 100 : Number.NaN;
    }, 100);
  const [most, least] = [rounded(percentOfCluster('maximum')), rounded(percentOfCluster('capacity'))];
  if (most < least) {
    const reason = `allows ${most}% of the cluster, but the queue is guaranteed ${least}%`;
    throw rules.keys.invalid(labelled(label, 'maximum-capacity'), reason);
  }
}

function checkAbsoluteMaximum(
  { keys }: QueueRules,
  own: Bounds,
  above: readonly QueueRules[],
  label: string,
): void {
  const inMb = (portion?: Portion): number => (portion?.unit === 'absolute' && portion.amount) || Number.NaN;
  const [leastMb, mostMb] = [inMb(own.capacity.memoryMb), inMb(own.maximum.memoryMb)];
  const parentMb =
    above.map(({ bounds }) => inMb(bounds.get(label)?.maximum.memoryMb)).find(Boolean) ?? Number.NaN;
  const key = labelled(label, 'maximum-capacity');
  if (mostMb < leastMb)
    throw keys.invalid(key, `allows ${mostMb} MB, but the queue is guaranteed ${leastMb} MB`);
  if (mostMb > parentMb)
    throw keys.invalid(key, `allows ${mostMb} MB, but its parent may hold only ${parentMb} MB`);
}

function checkUserWeights({ keys, leaf, userWeights }: QueueRules): void {
  if (leaf === undefined) return;
  const most = 100 / leaf.minimumUserPercent;
  for (const [user, weight] of userWeights) {
    if (weight <= most) continue;
    const reason = `is ${weight}: expected at most ${rounded(most)}, which is 100 / minimum-user-limit-percent`;
    throw keys.invalid(`user-settings.${user}.weight`, reason);
  }
}

function rounded(amount: number): number {
  return Number(amount.toFixed(3));
}
