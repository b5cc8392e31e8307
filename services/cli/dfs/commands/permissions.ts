import { asError } from '../../../../shared/util/errors.ts';
import { parseArguments } from '../arguments.ts';
import { UsageError } from '../errors.ts';
import type { Item } from '../item.ts';
import { parseModeChange } from '../mode-change.ts';
import type { Shell } from '../shell.ts';
import { walk } from '../walk.ts';

type Ownership = Readonly<{ owner?: string; group?: string }>;

export async function chmod(shell: Shell, args: readonly string[]): Promise<void> {
  // A mode such as -w looks like a flag.
  const { flags, operands } = parseArguments(args, { flags: ['R'], least: 2, keepsUnknown: true });
  const [spec = '', ...paths] = operands;
  const change = parseModeChange(spec);
  if (!change) throw new UsageError(`chmod : mode '${spec}' does not match the expected pattern.`);
  await walk(
    shell,
    paths,
    async (item) => {
      const mode = change(item.status);
      if (mode !== item.status.mode) await item.fs.setMode(item.path, mode).catch(blame('permissions', item));
    },
    { recursive: flags.R },
  );
}

export function chown(shell: Shell, args: readonly string[]): Promise<void> {
  return changeOwnership(shell, args, (spec) => {
    const match = /^\s*([-+\w./@]+)?(?::([-+\w./@]+)?)?\s*$/.exec(spec);
    if (!match) throw new UsageError(`'${spec}' does not match expected pattern for [owner][:group].`);
    const [, owner, group] = match;
    if (!owner && !group) throw new UsageError(`'${spec}' does not specify owner or group.`);
    return { owner, group };
  });
}

export function chgrp(shell: Shell, args: readonly string[]): Promise<void> {
  return changeOwnership(shell, args, (spec) => {
    const [, group] = /^\s*([-+\w./@]+)\s*$/.exec(spec) ?? [];
    if (!group) throw new UsageError(`'${spec}' does not match expected pattern for group`);
    return { group };
  });
}

async function changeOwnership(
  shell: Shell,
  args: readonly string[],
  parse: (spec: string) => Ownership,
): Promise<void> {
  const { flags, operands } = parseArguments(args, { flags: ['R'], least: 2 });
  const [spec = '', ...paths] = operands;
  const wanted = parse(spec);
  await walk(
    shell,
    paths,
    async (item) => {
      const owner = wanted.owner === item.status.owner ? undefined : wanted.owner;
      const group = wanted.group === item.status.group ? undefined : wanted.group;
      if (owner || group) await item.fs.setOwner(item.path, { owner, group }).catch(blame('ownership', item));
    },
    { recursive: flags.R },
  );
}

function blame(what: string, { label }: Item): (cause: unknown) => never {
  return (cause) => {
    throw new Error(`changing ${what} of '${label}': ${asError(cause).message}`, { cause });
  };
}
