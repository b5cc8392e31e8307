import type { Host } from '../../../shared/host/host.ts';
import { nextTurn } from '../../../shared/host/time.ts';
import type { NodePlan } from '../topology.ts';
import type { CallFaults, CallRule } from './call-faults.ts';
import type { Trigger } from './fault.ts';

type Strike = () => Promise<void>;

/** Each of its nodes counts for itself, and the first to get there sets it off. */
type ByteTrigger = Readonly<{ bytesLeft: Map<NodePlan, number>; strike: Strike }>;

/** Sets faults off just before a call or a write, which waits for them. So a test hits the same moment each time. */
export class Triggers {
  readonly #byBytes = new Set<ByteTrigger>();

  constructor(private readonly calls: CallFaults) {}

  arm(trigger: Trigger, dataNodes: readonly NodePlan[], strike: Strike): void {
    if ('bytes' in trigger) {
      this.#byBytes.add({ bytesLeft: new Map(dataNodes.map((node) => [node, trigger.bytes])), strike });
      return;
    }
    let callsLeft = trigger.nth;
    const rule: CallRule = {
      ...this.calls.select(trigger.call, trigger.path),
      interfere: (proceed, _, host) => {
        if (--callsLeft > 0) return proceed();
        this.calls.rules.delete(rule);
        return fire([strike], host).then(proceed);
      },
    };
    this.calls.rules.add(rule);
  }

  willWrite(node: NodePlan, host: Host, path: string, sizeBytes: number): Promise<void> | undefined {
    if (this.#byBytes.size === 0 || !path.includes('/blk_')) return undefined;
    const due: Strike[] = [];
    for (const trigger of this.#byBytes) {
      const left = trigger.bytesLeft.get(node);
      if (left === undefined) continue;
      trigger.bytesLeft.set(node, left - sizeBytes);
      if (left < sizeBytes && this.#byBytes.delete(trigger)) due.push(trigger.strike);
    }
    return due.length > 0 ? fire(due, host) : undefined;
  }

  clear(): void {
    this.#byBytes.clear();
  }
}

/** Resolves by way of the node's clock: never if the fault has killed the node, and late if it has paused it. */
async function fire(strikes: readonly Strike[], { clock, log }: Host): Promise<void> {
  for (const strike of strikes)
    await strike().catch((err) => log.error({ err }, 'a triggered fault could not strike'));
  await nextTurn(clock);
}
