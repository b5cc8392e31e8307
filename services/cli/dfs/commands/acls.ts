import {
  type AclEntry,
  formatAclEntry,
  parseAclSpec,
  RIGHTS,
  rightsOf,
  wholeAcl,
} from '../../../../shared/hdfs/acl-spec.ts';
import { parseArguments } from '../arguments.ts';
import { asUsage, UsageError } from '../errors.ts';
import { hdfsOf } from '../file-system.ts';
import { formatMode, STICKY_BIT } from '../format.ts';
import type { Shell } from '../shell.ts';
import { walk } from '../walk.ts';

const CHANGES = { b: 'removeAll', k: 'removeDefaults', m: 'modify', x: 'remove', '-set': 'set' } as const;
const CHANGE_FLAGS = Object.keys(CHANGES) as (keyof typeof CHANGES)[];

export async function getfacl(shell: Shell, args: readonly string[]): Promise<void> {
  const { flags, operands } = parseArguments(args, { flags: ['R'] });
  requireOnePath(operands);
  await walk(
    shell,
    operands,
    async (item, out) => {
      const { owner, group, mode, hasAcl } = item.status;
      out.print(`# file: ${item.label}\n# owner: ${owner}\n# group: ${group}`);
      if (mode & STICKY_BIT) out.print(`# flags: --${formatMode(mode).at(-1)}`);
      const acl = wholeAcl(mode, hasAcl ? (await hdfsOf(item, 'ACLs').acls.get(item.path)).entries : []);
      for (const entry of acl) out.print(formatAclEntry(entry) + effectOfMask(entry, acl));
      out.print('');
    },
    { recursive: flags.R },
  );
}

export async function setfacl(shell: Shell, args: readonly string[]): Promise<void> {
  const { flags, operands } = parseArguments(args, { flags: ['R', ...CHANGE_FLAGS] });
  const [change, another] = CHANGE_FLAGS.filter((flag) => flags[flag]).map((flag) => CHANGES[flag]);
  if (another) throw new UsageError('Specified flags contains both remove and modify flags');
  const entries = flags.m || flags.x || flags['-set'] ? takeSpec(operands, !flags.x) : [];
  requireOnePath(operands);
  if (!change) throw new UsageError('Expected one of -b, -k, -m, -x or --set options');
  const accessEntries = entries.filter(({ scope }) => scope === 'access');
  await walk(
    shell,
    operands,
    async (item) => {
      const { acls } = hdfsOf(item, 'ACLs');
      if (change === 'removeAll' || change === 'removeDefaults') return acls[change](item.path);
      // Files have no default entries, which must not stop a change to a whole tree.
      const fitting = flags.R && !item.status.isDirectory ? accessEntries : entries;
      if (fitting.length > 0) await acls[change](item.path, fitting);
    },
    { recursive: flags.R },
  );
}

function effectOfMask({ scope, type, name, rights }: AclEntry, acl: readonly AclEntry[]): string {
  const mask = acl.find((entry) => entry.type === 'mask' && entry.scope === scope);
  if (!mask || (name === undefined && type !== 'group')) return '';
  const effective = rightsOf(RIGHTS.indexOf(rights) & RIGHTS.indexOf(mask.rights));
  return effective === rights ? '' : `\t#effective:${effective}`;
}

function takeSpec(operands: string[], withRights: boolean): AclEntry[] {
  const spec = operands.shift();
  if (spec === undefined) throw new UsageError('Missing arguments: <acl_spec> <path>');
  if (operands.length === 0) throw new UsageError('Missing either <acl_spec> or <path>');
  const entries = asUsage(() => parseAclSpec(spec, { withRights }));
  if (entries.length === 0) throw new UsageError('Missing <acl_spec> entry');
  return entries;
}

function requireOnePath(operands: readonly string[]): void {
  if (operands.length === 0) throw new UsageError('<path> is missing');
  if (operands.length > 1) throw new UsageError('Too many arguments');
}
