// A global either means the same on an executor, or is the driver's state and must travel or be refused.
import type { FreeVariable } from './free-variables.ts';
import { Unshippable } from './refusal.ts';

/** Node's other globals are not enumerable, unlike any that a program assigns. */
const ENUMERABLE_STANDARD_GLOBALS = new Set(
  `global atob btoa crypto fetch navigator performance structuredClone queueMicrotask localStorage sessionStorage
   setTimeout setInterval setImmediate clearTimeout clearInterval clearImmediate`.split(/\s+/),
);

/** Whoever uses these in a task means the process that runs it. `env`, `argv` or `cwd` may mean the driver's. */
const OF_THE_RUNNING_PROCESS = new Set(
  `pid ppid platform arch version versions uptime hrtime memoryUsage cpuUsage resourceUsage
   stdout stderr nextTick emitWarning exit kill`.split(/\s+/),
);

export function isStandardGlobal(name: string): boolean {
  if (ENUMERABLE_STANDARD_GLOBALS.has(name)) return true;
  return Object.getOwnPropertyDescriptor(globalThis, name)?.enumerable === false;
}

/** `process` and `globalThis` hold one thing on the driver and another on each executor. */
export function checkMeansTheSameEverywhere(value: unknown, { members }: FreeVariable): void {
  if (value !== process && value !== globalThis) return;
  const isAllowed = (member: string): boolean =>
    value === process ? OF_THE_RUNNING_PROCESS.has(member) : isStandardGlobal(member);
  const refused = members && [...members].find((member) => !isAllowed(member));
  if (members && refused === undefined) return;
  throw new Unshippable(
    `is different on an executor. Copy ${refused ? `its \`${refused}\`` : 'what is needed'} into a constant ` +
      `outside the function${value === process ? ", or write `globalThis.process` for the executor's own" : ''}`,
  );
}
