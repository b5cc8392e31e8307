import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { asError } from '../../shared/util/errors.ts';
import { registerAdminTools } from './admin/index.ts';
import { exitOnBrokenPipe } from './broken-pipe.ts';
import { registerClusterCommands } from './cluster/index.ts';
import { registerDfs } from './dfs/index.ts';
import { registerHistory } from './history/index.ts';
import { registerScenario } from './scenario/index.ts';
import { registerSim } from './sim/index.ts';
import { registerSubmit } from './submit/index.ts';
import { registerYarn } from './yarn/index.ts';

const program = new Command('minidoop')
  .description(manifest.description)
  .version(manifest.version)
  .option('--dir <dir>', "the cluster's folder (default: $MINIDOOP_DIR, or else ~/.minidoop)")
  .option('--hadoop-conf <dir>', 'use the cluster that this Hadoop configuration folder describes')
  // What follows a command is that command's own, even if it looks like one of the options above.
  .enablePositionalOptions()
  .showSuggestionAfterError();

registerClusterCommands(program);
registerDfs(program);
registerAdminTools(program);
registerYarn(program);
registerSubmit(program);
registerHistory(program);
registerScenario(program);
registerSim(program);

process.stdout.on('error', exitOnBrokenPipe);

try {
  await program.parseAsync();
} catch (error) {
  console.error(`minidoop: ${asError(error).message}`);
  process.exitCode = 1;
}
