import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { type ClusterLocator, clusterDir } from '../../../shared/config/edge/client-config.ts';
import { ROLES } from '../../cluster/topology.ts';
import { parseCount } from './count.ts';
import { registerFaultCommands } from './fault.ts';

/** The commands that start, inspect, break and stop a cluster. */
export function registerClusterCommands(program: Command): void {
  const inFolder = (name: string): Command =>
    program.command(name).option('--dir <dir>', "the cluster's folder");

  withShapeOptions(inFolder('up'))
    .description('start a cluster, or resume the one in its folder')
    .option('--ephemeral', 'sync nothing, and remove the data on stopping')
    .option('--random-ports', "take free ports instead of Hadoop's usual ones")
    .option('--no-random-ports', "go back to Hadoop's usual ports")
    .option('--detach', 'return once the cluster is ready, and leave it running')
    .option('--json', 'print the status as JSON')
    .addOption(new Option('--report-to-parent').hideHelp())
    .action(async (options, command) => (await import('./up.ts')).up(dirOf(command), options));

  inFolder('down')
    .description('stop the cluster')
    .action(async (_options, command) => (await import('./control.ts')).down(dirOf(command)));

  inFolder('status')
    .description("show the cluster's addresses and nodes")
    .option('--json', 'print it as JSON')
    .action(async (options, command) => (await import('./control.ts')).status(dirOf(command), options));

  inFolder('env')
    .description('print the variables that point clients at the cluster: eval "$(minidoop env)"')
    .action(async (_options, command) => (await import('./control.ts')).env(dirOf(command)));

  withShapeOptions(program.command('run'))
    .description('run a command against a throw-away cluster')
    .argument('<command>')
    .argument('[args...]')
    .addOption(new Option('--ephemeral', 'always so').hideHelp())
    .addOption(new Option('--random-ports', 'always so').hideHelp())
    .passThroughOptions()
    .action(async (command, args, options) => {
      if (program.opts().dir !== undefined)
        throw new Error('run always takes a fresh folder, so it has no use for --dir');
      await (await import('./run.ts')).run(command, args, options);
    });

  inFolder('daemon')
    .description('run one daemon by itself, until it is interrupted')
    .addArgument(new Argument('<role>').choices(ROLES))
    .requiredOption('--config <file>', 'a YAML file with nodes, racks, confDir and set')
    .requiredOption('--name <name>', 'such as nn1 or dn2')
    .action(async (role, { config, name }, command) =>
      (await import('./daemon.ts')).daemon(dirOf(command), { role, config, name }),
    );

  registerFaultCommands(program, dirOf);
}

function withShapeOptions(command: Command): Command {
  return command
    .option('--config <file>', 'a YAML file with nodes, racks, confDir, set and load')
    .option('--conf-dir <dir>', 'a Hadoop configuration folder')
    .option('--nodes <count>', 'workers (default: 4)', parseCount)
    .option('--racks <count>', 'racks (default: 2)', parseCount)
    .option('--processes', 'give each daemon an OS process of its own')
    .option('--set <key=value>', "a setting under Hadoop's key; may be repeated", addSetting)
    .option('--load <local_dir[:hdfs_path]>', 'copy a folder into HDFS first; may be repeated', addLoad);
}

function dirOf(command: Command): string {
  const { dir, hadoopConf } = command.optsWithGlobals<ClusterLocator>();
  if (hadoopConf !== undefined)
    throw new Error(`${command.name()} works on minidoop's own clusters, not with --hadoop-conf`);
  return clusterDir(dir);
}

function addLoad(load: string, loads: readonly string[] = []): string[] {
  return [...loads, load];
}

function addSetting(text: string, settings: Record<string, string> = {}): Record<string, string> {
  const equals = text.indexOf('=');
  if (equals < 1) throw new InvalidArgumentError('Expected KEY=VALUE.');
  return { ...settings, [text.slice(0, equals).trim()]: text.slice(equals + 1) };
}
