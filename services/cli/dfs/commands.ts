import { quoted, UsageError } from './errors.ts';
import { GENERIC_OPTIONS_USAGE } from './generic-options.ts';
import type { Shell } from './shell.ts';

export type Run = (shell: Shell, args: readonly string[]) => Promise<void>;
type Entry = Readonly<{ usage: string; load(): Promise<Run> }>;
/** `replacement` is spelt as in FsShell's warning. */
type Alias = Readonly<{ command: CommandName; flag: string; replacement: string }>;

const PARALLELISM = '[-t <thread count>] [-q <thread pool queue size>]';
const GET = `[-f] [-p] [-crc] [-ignoreCrc] ${PARALLELISM} <src> ... <localdst>`;
const PUT = `[-f] [-p] [-l] [-d] ${PARALLELISM} <localsrc> ... <dst>`;

function entry<Name extends string>(
  module: () => Promise<Record<NoInfer<Name>, Run>>,
  name: Name,
  usage: string,
): Entry {
  return { usage, load: async () => (await module())[name] };
}

// A run loads only the module that it needs.
const modules = {
  acls: () => import('./commands/acls.ts'),
  cat: () => import('./commands/cat.ts'),
  copy: () => import('./commands/copy.ts'),
  count: () => import('./commands/count.ts'),
  expunge: () => import('./commands/expunge.ts'),
  find: () => import('./commands/find.ts'),
  ls: () => import('./commands/ls.ts'),
  mkdir: () => import('./commands/mkdir.ts'),
  mv: () => import('./commands/mv.ts'),
  permissions: () => import('./commands/permissions.ts'),
  reshape: () => import('./commands/reshape.ts'),
  rm: () => import('./commands/rm.ts'),
  setrep: () => import('./commands/setrep.ts'),
  snapshots: () => import('./commands/snapshots.ts'),
  space: () => import('./commands/space.ts'),
  stat: () => import('./commands/stat.ts'),
  text: () => import('./commands/text.ts'),
  touch: () => import('./commands/touch.ts'),
  xattrs: () => import('./commands/xattrs.ts'),
};

/** In the order in which the usage lists them. */
const COMMANDS = {
  appendToFile: entry(modules.reshape, 'appendToFile', '[-n] <localsrc> ... <dst>'),
  cat: entry(modules.cat, 'cat', '[-ignoreCrc] <src> ...'),
  checksum: entry(modules.stat, 'checksum', '[-v] <src> ...'),
  chgrp: entry(modules.permissions, 'chgrp', '[-R] GROUP PATH...'),
  chmod: entry(modules.permissions, 'chmod', '[-R] <MODE[,MODE]... | OCTALMODE> PATH...'),
  chown: entry(modules.permissions, 'chown', '[-R] [OWNER][:[GROUP]] PATH...'),
  concat: entry(modules.reshape, 'concat', '<target path> <src path> <src path> ...'),
  copyFromLocal: entry(modules.copy, 'put', PUT),
  copyToLocal: entry(modules.copy, 'get', GET),
  count: entry(modules.count, 'count', '[-q] [-h] [-v] [-t [<storage type>]] [-u] [-x] [-e] [-s] <path> ...'),
  cp: entry(modules.copy, 'cp', `[-f] [-p | -p[topax]] [-d] ${PARALLELISM} <src> ... <dst>`),
  createSnapshot: entry(modules.snapshots, 'createSnapshot', '<snapshotDir> [<snapshotName>]'),
  deleteSnapshot: entry(modules.snapshots, 'deleteSnapshot', '<snapshotDir> <snapshotName>'),
  df: entry(modules.space, 'df', '[-h] [<path> ...]'),
  du: entry(modules.space, 'du', '[-s] [-h] [-v] [-x] <path> ...'),
  expunge: entry(modules.expunge, 'expunge', '[-immediate] [-fs <path>]'),
  find: entry(modules.find, 'find', '<path> ... <expression> ...'),
  get: entry(modules.copy, 'get', GET),
  getfacl: entry(modules.acls, 'getfacl', '[-R] <path>'),
  getfattr: entry(modules.xattrs, 'getfattr', '[-R] {-n name | -d} [-e en] <path>'),
  getmerge: entry(modules.copy, 'getmerge', '[-nl] [-skip-empty-file] <src> <localdst>'),
  head: entry(modules.cat, 'head', '<file>'),
  help: { usage: '[cmd ...]', load: async (): Promise<Run> => help },
  ls: entry(modules.ls, 'ls', '[-C] [-d] [-h] [-q] [-R] [-t] [-S] [-r] [-u] [-e] [<path> ...]'),
  mkdir: entry(modules.mkdir, 'mkdir', '[-p] <path> ...'),
  moveFromLocal: entry(modules.copy, 'moveFromLocal', '[-f] [-p] [-l] [-d] <localsrc> ... <dst>'),
  moveToLocal: entry(modules.copy, 'moveToLocal', '<src> <localdst>'),
  mv: entry(modules.mv, 'mv', '<src> ... <dst>'),
  put: entry(modules.copy, 'put', PUT),
  renameSnapshot: entry(modules.snapshots, 'renameSnapshot', '<snapshotDir> <oldName> <newName>'),
  rm: entry(modules.rm, 'rm', '[-f] [-r|-R] [-skipTrash] [-safely] <src> ...'),
  rmdir: entry(modules.rm, 'rmdir', '[--ignore-fail-on-non-empty] <dir> ...'),
  setfacl: entry(
    modules.acls,
    'setfacl',
    '[-R] [{-b|-k} {-m|-x <acl_spec>} <path>]|[--set <acl_spec> <path>]',
  ),
  setfattr: entry(modules.xattrs, 'setfattr', '{-n name [-v value] | -x name} <path>'),
  setrep: entry(modules.setrep, 'setrep', '[-R] [-w] <rep> <path> ...'),
  stat: entry(modules.stat, 'stat', '[format] <path> ...'),
  tail: entry(modules.cat, 'tail', '[-f] [-s <sleep interval>] <file>'),
  test: entry(modules.stat, 'test', '-[defswrz] <path>'),
  text: entry(modules.text, 'text', '[-ignoreCrc] <src> ...'),
  touch: entry(modules.touch, 'touch', '[-a] [-m] [-t TIMESTAMP (yyyyMMdd:HHmmss) ] [-c] <path> ...'),
  touchz: entry(modules.touch, 'touchz', '<path> ...'),
  truncate: entry(modules.reshape, 'truncate', '[-w] <length> <path> ...'),
  usage: { usage: '[cmd ...]', load: async (): Promise<Run> => usage },
};
type CommandName = keyof typeof COMMANDS;

const DEPRECATED: ReadonlyMap<string, Alias> = new Map([
  ['dus', { command: 'du', flag: '-s', replacement: 'du -s' }],
  ['lsr', { command: 'ls', flag: '-R', replacement: 'ls -R' }],
  ['rmr', { command: 'rm', flag: '-r', replacement: '-rm -r' }],
]);

const USAGE_PREFIX = 'Usage: hadoop fs [generic options]';

export function isCommand(name: string): boolean {
  return Object.hasOwn(COMMANDS, name) || DEPRECATED.has(name);
}

export async function loadCommand(name: string): Promise<Run> {
  const alias = DEPRECATED.get(name);
  const run = await COMMANDS[alias?.command ?? known(name)].load();
  if (!alias) return run;
  return (shell, args) => {
    shell.warn(`DEPRECATED: Please use '${alias.replacement}' instead.`);
    return run(shell, [alias.flag, ...args]);
  };
}

export function usageOf(name: string): string {
  return `${USAGE_PREFIX} ${synopsis(name)}`;
}

export function usageOfAll(explanations: readonly string[] = []): string {
  const synopses = Object.keys(COMMANDS).map((name) => `\t[${synopsis(name)}]`);
  return [[USAGE_PREFIX, ...synopses].join('\n'), ...explanations, GENERIC_OPTIONS_USAGE].join('\n\n');
}

async function usage({ output }: Shell, names: readonly string[]): Promise<void> {
  if (names.length === 0) output.print(usageOfAll());
  for (const name of names) output.print(usageOf(name));
}

async function help({ output }: Shell, names: readonly string[]): Promise<void> {
  const summaries: Record<CommandName, string> = (await import('./help.ts')).SUMMARIES;
  const explain = (name: string): string => {
    const alias = DEPRECATED.get(name);
    const summary = alias ? `An old name for -${alias.command} ${alias.flag}.` : summaries[known(name)];
    return `${synopsis(name)} :\n${summary.replace(/^/gm, '  ')}`;
  };
  if (names.length === 0) output.print(usageOfAll(Object.keys(COMMANDS).map(explain)));
  for (const name of names) output.print(explain(name));
}

function synopsis(name: string): string {
  return DEPRECATED.has(name) ? `-${name}` : `-${name} ${COMMANDS[known(name)].usage}`;
}

function known(name: string): CommandName {
  if (!Object.hasOwn(COMMANDS, name)) throw new UsageError(`${quoted(name)}: Unknown command`);
  return name as CommandName;
}
