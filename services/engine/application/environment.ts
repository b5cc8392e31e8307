// The variables that a container is started with.
import type { Configuration } from '../../../shared/config/configuration.ts';

export const ENV_PREFIXES = { executor: 'spark.executorEnv.', master: 'spark.yarn.appMasterEnv.' } as const;

export function variablesUnder(prefix: string, config: Configuration): Record<string, string> {
  const values = config.toRecord();
  const variables = config.keysUnder(prefix).map((key) => {
    const name = key.slice(prefix.length);
    if (!/^[A-Za-z_]\w*$/.test(name)) throw new Error(`${key} does not name an environment variable`);
    return [name, values[key]];
  });
  return Object.fromEntries(variables);
}

/**
 * Starts a command. Set as a variable, `PATH` would reach Hadoop's own launch scripts unexpanded, and break them.
 * The backslashes get past the double quotes that YARN puts round a command.
 */
export const WITH_PATH = String.raw`PATH=\$MINIDOOP_PATH:\$PATH`;

/** The values arrive as they were given. A given `PATH`, then `nodeDir`, go before the machine's own. */
export function launchEnvironment(
  variables: Readonly<Record<string, string>>,
  nodeDir: string,
): Record<string, string> {
  const { PATH, ...others } = variables;
  return {
    ...Object.fromEntries(Object.entries(others).map(([name, value]) => [name, literal(value)])),
    MINIDOOP_PATH: literal(PATH ? `${PATH}:${nodeDir}` : nodeDir),
  };
}

/** YARN fills in markers such as `{{` and `<CPS>`, and then puts the value between a shell's double quotes. */
function literal(value: string): string {
  return value.replace(/["$`\\]/g, '\\$&').replace(/[{}<]/g, '$&""');
}
