import { masterAddresses } from '../../../../shared/config/addresses.ts';
import { AdministrationProtocol } from '../../../../shared/protocol/yarn/administration.ts';
import { RpcClient } from '../../../../shared/rpc/client.ts';
import { reasonOf } from '../../admin/tool.ts';
import { UsageError } from '../../dfs/errors.ts';
import { GENERIC_OPTIONS_USAGE } from '../../dfs/generic-options.ts';
import { yarnProgram } from '../tool.ts';
import { type AdminCommand, type AdminContext, MisuseError } from './command.ts';
import { labelCommands } from './labels.ts';
import { refreshNodes } from './refresh-nodes.ts';
import { refreshQueues } from './refresh-queues.ts';
import { updateNodeResource } from './update-node-resource.ts';

const EXIT_FAILURE = -1;

const getGroups: AdminCommand = {
  usage: '[username]',
  help: 'Show the groups of each user, or your own.',
  async run({ admin, output, user: self }, users) {
    for (const user of users.length > 0 ? users : [self]) {
      const { groups } = await (await admin()).call('getGroupsForUser', { user });
      output.print([user, ':', ...groups].join(' '));
    }
  },
};

const help: AdminCommand = {
  usage: '[cmd]',
  help: 'Describe one command, or all of them.',
  async run({ output }, [word]) {
    if (word !== undefined) return output.warn(`${usageOf(word)}\n`);
    output.print('rmadmin is the command to execute YARN administrative commands.\n');
    for (const [name, command] of COMMANDS) output.print(`   ${synopsis(name, command)}: ${command.help}`);
    output.print(`\n${GENERIC_OPTIONS_USAGE}`);
  },
};

const COMMANDS: ReadonlyMap<string, AdminCommand> = new Map(
  Object.entries({
    '-refreshQueues': refreshQueues,
    '-refreshNodes': refreshNodes,
    '-getGroups': getGroups,
    ...labelCommands,
    '-updateNodeResource': updateNodeResource,
    '-help': help,
  }),
);

/** The rest of Hadoop's commands. */
const UNSUPPORTED = new Set(
  `checkHealth directlyAccessNodeLabelStore failover getAllServiceState getServiceState refreshAdminAcls
  refreshClusterMaxPriority refreshNodesResources refreshServiceAcl refreshSuperUserGroupsConfiguration
  refreshUserToGroupsMappings transitionToActive transitionToStandby`.split(/\s+/),
);

export const rmadmin = yarnProgram(async (context, [word, ...args]) => {
  const fail = (...lines: string[]): number => context.fail(EXIT_FAILURE, ...lines);
  if (word === undefined) return fail(usageOf());
  const name = word.slice(1);
  if (UNSUPPORTED.has(name)) return fail(`${name}: minidoop does not support this command`);
  const command = COMMANDS.get(word);
  if (!command) return fail(`${name}: Unknown command`, usageOf());

  let client: RpcClient<typeof AdministrationProtocol> | undefined;
  const connect: AdminContext['connect'] = async (protocol) =>
    new RpcClient(context.host, protocol, {
      address: (await context.clusterConfig()).get(masterAddresses.resourceManagerAdmin),
      user: context.user,
    });
  const admin: AdminContext['admin'] = async () => {
    client ??= await connect(AdministrationProtocol);
    return client;
  };
  try {
    await command.run({ ...context, admin, connect }, args);
    return 0;
  } catch (error) {
    if (error instanceof MisuseError) return fail(...[error.message, usageOf(word)].filter(Boolean));
    return fail(`${name}: ${reasonOf(error)}`, ...(error instanceof UsageError ? [usageOf(word)] : []));
  } finally {
    client?.close();
  }
});

function usageOf(word = ''): string {
  const command = COMMANDS.get(word);
  const lines = command
    ? [`Usage: yarn rmadmin [${synopsis(word, command)}]`]
    : ['Usage: yarn rmadmin', ...[...COMMANDS].map(([name, { usage }]) => `   ${name} ${usage}`)];
  return [...lines, '', GENERIC_OPTIONS_USAGE].join('\n');
}

function synopsis(name: string, { usage }: AdminCommand): string {
  return usage === '' ? name : `${name} ${usage}`;
}
