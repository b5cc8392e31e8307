import { quoted, UsageError } from './errors.ts';
import { GENERIC_OPTIONS_USAGE } from './generic-options.ts';
import type { Shell } from './shell.ts';

export type Run = (shell: Shell, args: readonly string[]) => Promise<void>;
export type CommandEntry = Readonly<{ usage: string; summary: string; load(): Promise<Run> }>;

const PARALLELISM = '[-t <thread count>] [-q <thread pool queue size>]';

const get: CommandEntry = {
  usage: `[-f] [-p] [-crc] [-ignoreCrc] ${PARALLELISM} <src> ... <localdst>`,
  summary: `Copies files and directories to this machine.
  -f          overwrite existing files
  -p          keep times, owner and mode
  -crc        write a checksum file beside each copy
  -ignoreCrc  do not verify checksums
  -t          how many files to copy at once`,
  load: async () => (await import('./commands/copy.ts')).get,
};

const put: CommandEntry = {
  usage: `[-f] [-p] [-l] [-d] ${PARALLELISM} <localsrc> ... <dst>`,
  summary: `Copies files and directories from this machine, or standard input if the source is "-".
  -f  overwrite existing files
  -p  keep times, owner and mode
  -l  keep one replica, which a DataNode may hold in memory at first
  -d  write straight to the target, not to <dst>._COPYING_ first
  -t  how many files to copy at once`,
  load: async () => (await import('./commands/copy.ts')).put,
};

/** In the order in which the usage lists them. A run loads only the command that it needs. */
export const COMMANDS: ReadonlyMap<string, CommandEntry> = new Map(
  Object.entries<CommandEntry>({
    cat: {
      usage: '[-ignoreCrc] <src> ...',
      summary: `Prints files.
  -ignoreCrc  do not verify checksums`,
      load: async () => (await import('./commands/cat.ts')).cat,
    },
    copyFromLocal: put,
    copyToLocal: get,
    get,
    help: {
      usage: '[cmd ...]',
      summary: 'Explains the given commands, or all of them.',
      load: async () => async (shell, names) => shell.output.print(help(names)),
    },
    ls: {
      usage: '[-C] [-d] [-h] [-q] [-R] [-t] [-S] [-r] [-u] [-e] [<path> ...]',
      summary: `Lists files and directories, by default those in /user/NAME.
  -C  print paths only
  -d  list a directory itself, not its entries
  -h  print sizes such as 1.5 M
  -q  print ? for each unprintable character
  -R  list subdirectories too
  -t  sort by time, newest first
  -S  sort by size, largest first
  -r  reverse the order
  -u  show and sort by the time of last access
  -e  show the erasure coding policy`,
      load: async () => (await import('./commands/ls.ts')).ls,
    },
    mkdir: {
      usage: '[-p] <path> ...',
      summary: `Makes directories.
  -p  make missing parents too, and accept an existing directory`,
      load: async () => (await import('./commands/mkdir.ts')).mkdir,
    },
    mv: {
      usage: '<src> ... <dst>',
      summary: 'Renames a file or directory, or moves several into a directory.',
      load: async () => (await import('./commands/mv.ts')).mv,
    },
    put,
    rm: {
      usage: '[-f] [-r|-R] [-skipTrash] [-safely] <src> ...',
      summary: `Deletes files, or moves them to the trash if the cluster has one.
  -f          accept a missing file
  -r, -R      delete directories with all that is in them
  -skipTrash  delete at once
  -safely     ask before deleting more than hadoop.shell.safely.delete.limit.num.files files`,
      load: async () => (await import('./commands/rm.ts')).rm,
    },
    usage: {
      usage: '[cmd ...]',
      summary: 'Prints the arguments of the given commands, or of all of them.',
      load: async () => async (shell, names) =>
        shell.output.print(names.length > 0 ? names.map(usageOf).join('\n') : usageOfAll()),
    },
  }),
);

const USAGE_PREFIX = 'Usage: hadoop fs [generic options]';

export function usageOf(name: string): string {
  return `${USAGE_PREFIX} -${name} ${entryOf(name).usage}`;
}

export function usageOfAll(): string {
  const lines = [...COMMANDS].map(([name, { usage }]) => `\t[-${name} ${usage}]`);
  return [USAGE_PREFIX, ...lines, '', GENERIC_OPTIONS_USAGE].join('\n');
}

function help(names: readonly string[]): string {
  const explain = (name: string): string => {
    const { usage, summary } = entryOf(name);
    return `-${name} ${usage} :\n${summary.replace(/^/gm, '  ')}`;
  };
  if (names.length > 0) return names.map(explain).join('\n');
  return [usageOfAll(), [...COMMANDS.keys()].map(explain).join('\n\n')].join('\n');
}

function entryOf(name: string): CommandEntry {
  const entry = COMMANDS.get(name);
  if (!entry) throw new UsageError(`${quoted(name)}: Unknown command`);
  return entry;
}
