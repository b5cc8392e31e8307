import { IllegalArgumentException } from '../../../../shared/protocol/exceptions.ts';
import { UsageError } from '../../dfs/errors.ts';
import { GENERIC_OPTIONS_USAGE } from '../../dfs/generic-options.ts';
import { reasonOf, type Tool } from '../tool.ts';
import type { AdminCommand } from './command.ts';
import { nameNodeCommands } from './namenode.ts';
import { quotaCommands } from './quotas.ts';
import { reportCommands } from './report.ts';

const EXIT_FAILURE = -1;

const help: AdminCommand = {
  usage: '[-help [cmd]]',
  async run({ output }, [name]) {
    output.print(usageOf(COMMANDS.get(`-${name}`)));
  },
};

const COMMANDS: ReadonlyMap<string, AdminCommand> = new Map(
  Object.entries({ ...reportCommands, ...nameNodeCommands, ...quotaCommands, '-help': help }),
);

/** The rest of Hadoop's commands. */
const UNSUPPORTED = new Set(
  `deleteBlockPool evictWriters fetchImage finalizeUpgrade getBalancerBandwidth getDatanodeInfo getVolumeReport
  metasave provisionSnapshotTrash reconfig refresh refreshCallQueue refreshNamenodes refreshServiceAcl
  refreshSuperUserGroupsConfiguration refreshUserToGroupsMappings restoreFailedStorage rollingUpgrade
  shutdownDatanode triggerBlockReport upgrade`.split(/\s+/),
);

export const dfsadmin: Tool = async (context, [word, ...args]) => {
  const fail = (...lines: string[]): number => context.fail(EXIT_FAILURE, ...lines);
  if (word === undefined) return fail(usageOf());
  const name = word.slice(1);
  if (UNSUPPORTED.has(name)) return fail(`${name}: minidoop does not support this command`);
  const command = COMMANDS.get(word);
  if (!command) return fail(`${name}: Unknown command`, usageOf());
  const [least, most] = command.arity ?? [0, Number.POSITIVE_INFINITY];
  if (args.length < least || args.length > most) return fail(usageOf(command));

  try {
    return (await command.run(context, args)) ?? 0;
  } catch (error) {
    const isMistake = error instanceof UsageError || IllegalArgumentException.is(error);
    return fail(`${name}: ${reasonOf(error)}`, ...(isMistake ? [usageOf(command)] : []));
  }
};

function usageOf(command?: AdminCommand): string {
  if (command) return `Usage: hdfs dfsadmin ${command.usage}`;
  return [
    'Usage: hdfs dfsadmin',
    'Note: Administrative commands can only be run as the HDFS superuser.',
    ...[...COMMANDS.values()].map(({ usage }) => `\t${usage}`),
    '',
    GENERIC_OPTIONS_USAGE,
  ].join('\n');
}
