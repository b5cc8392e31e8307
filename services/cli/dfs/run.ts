import { isCommand, loadCommand, usageOf, usageOfAll } from './commands.ts';
import type { Environment } from './environment.ts';
import { UsageError } from './errors.ts';
import { parseGenericOptions } from './generic-options.ts';
import { Shell } from './shell.ts';

const EXIT_FAILURE = 1;
const EXIT_USAGE = 255;

/** `hdfs dfs`: takes the same arguments, prints the same, and returns the same exit code. */
export async function runDfs(argv: readonly string[], environment: Environment): Promise<number> {
  const { settings, rest } = await parseGenericOptions(argv);
  const [word, ...args] = rest;
  const name = word?.slice(1) ?? '';
  const refuse = (...lines: string[]): number => {
    environment.stderr.write(`${lines.join('\n')}\n`);
    return EXIT_USAGE;
  };
  if (word === undefined) return refuse(usageOfAll());
  if (!word.startsWith('-') || !isCommand(name)) {
    const hint = isCommand(word) ? [`Did you mean -${word}?  This command begins with a dash.`] : [];
    return refuse(`${word}: Unknown command`, ...hint, usageOfAll());
  }

  const shell = new Shell(name, { ...environment, config: environment.config.with(settings) });
  try {
    const run = await loadCommand(name);
    await shell.attempt(() => run(shell, args)).finally(() => shell.close());
    return shell.hasFailed ? EXIT_FAILURE : 0;
  } catch (error) {
    if (error instanceof UsageError) return refuse(`${word}: ${error.message}`, usageOfAll(), usageOf(name));
    throw error;
  }
}
