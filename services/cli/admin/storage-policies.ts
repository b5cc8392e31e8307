import { describePolicy, NO_POLICY_ID } from '../../../shared/hdfs/storage-policy.ts';
import { takeOption } from '../dfs/arguments.ts';
import { UsageError } from '../dfs/errors.ts';
import { GENERIC_OPTIONS_USAGE } from '../dfs/generic-options.ts';
import { describeError, type Tool, type ToolContext } from './tool.ts';

const EXIT_USAGE = 1;
const EXIT_FAILURE = 2;

type PolicyCommand = Readonly<{
  usage: string;
  summary: string;
  /** The options that it needs, each with what to say when it is missing. */
  needs: Readonly<Record<string, string>>;
  run(context: ToolContext, ...values: string[]): Promise<number> | Promise<void>;
}>;

const COMMANDS: ReadonlyMap<string, PolicyCommand> = new Map(
  Object.entries<PolicyCommand>({
    '-listPolicies': {
      usage: '[-listPolicies]',
      summary: 'Lists the storage policies.',
      needs: {},
      async run({ hdfs, output }) {
        const policies = await (await hdfs()).storagePolicies.list();
        output.print(['Block Storage Policies:', ...policies.map(describePolicy)].join('\n\t'));
      },
    },
    '-setStoragePolicy': {
      usage: '[-setStoragePolicy -path <path> -policy <policy>]',
      summary: 'Gives a file or directory a policy for new blocks. The mover applies it to stored ones.',
      needs: {
        '-path': 'Please specify the path for setting the storage policy.',
        '-policy': 'Please specify the policy name.',
      },
      async run({ hdfs, output }, path, policy) {
        await (await hdfs(path)).storagePolicies.set(path, policy);
        output.print(`Set storage policy ${policy} on ${path}`);
      },
    },
    '-getStoragePolicy': {
      usage: '[-getStoragePolicy -path <path>]',
      summary: 'Shows the policy that a file or directory has, or inherits.',
      needs: { '-path': 'Please specify the path with -path.' },
      async run({ hdfs, output, fail }, path) {
        const fs = await hdfs(path);
        const status = await fs.admin.locate(path);
        if (!status) return fail(EXIT_FAILURE, `File/Directory does not exist: ${path}`);
        const policy =
          status.storagePolicy === NO_POLICY_ID
            ? ' is unspecified'
            : `:\n${describePolicy(await fs.storagePolicies.get(path))}`;
        output.print(`The storage policy of ${path}${policy}`);
        return 0;
      },
    },
    '-unsetStoragePolicy': {
      usage: '[-unsetStoragePolicy -path <path>]',
      summary: "Takes a file's or directory's own policy away.",
      needs: { '-path': 'Please specify the path from which the storage policy will be unset.' },
      async run({ hdfs, output }, path) {
        await (await hdfs(path)).storagePolicies.unset(path);
        output.print(`Unset storage policy from ${path}`);
      },
    },
  }),
);

const USAGE = [
  'Usage: bin/hdfs storagepolicies [COMMAND]',
  ...[...COMMANDS.values(), { usage: '[-help <command-name>]' }].map(({ usage }) => `          ${usage}`),
  '',
  GENERIC_OPTIONS_USAGE,
].join('\n');

export const storagePolicies: Tool = async (context, [word, ...args]) => {
  const { fail } = context;
  if (word === undefined) return fail(EXIT_USAGE, USAGE);
  if (word === '-help') {
    const named = COMMANDS.get(`-${args[0]}`);
    return named ? fail(0, explain(named)) : fail(EXIT_USAGE, ...[...COMMANDS.values()].map(explain));
  }
  if (word === '-satisfyStoragePolicy') {
    return fail(EXIT_FAILURE, 'minidoop does not support -satisfyStoragePolicy. Use: minidoop mover -p PATH');
  }
  const command = COMMANDS.get(word);
  if (!command) {
    const hint = word.startsWith('-') ? [] : ['Command names must start with dashes.'];
    return fail(EXIT_USAGE, `Can't understand command '${word}'`, ...hint, USAGE);
  }

  try {
    const values: string[] = [];
    for (const [option, complaint] of Object.entries(command.needs)) {
      const value = takeOption(args, option);
      if (value === undefined) return fail(EXIT_USAGE, complaint, `Usage: ${explain(command)}`);
      values.push(value);
    }
    return (await command.run(context, ...values)) ?? 0;
  } catch (error) {
    return fail(error instanceof UsageError ? -1 : EXIT_FAILURE, prettify(error));
  }
};

function explain({ usage, summary }: PolicyCommand): string {
  return `${usage}\n\n${summary}\n`;
}

/** Java's client restores only some of the NameNode's exceptions to their own class. */
function prettify(error: unknown): string {
  return describeError(error)
    .replace(/^[\w.]+\./, '')
    .replace(/^HadoopIllegalArgumentException/, 'RemoteException');
}
