import { masterAddresses } from '../../../shared/config/addresses.ts';
import type { Configuration } from '../../../shared/config/configuration.ts';
import { HadoopError } from '../../../shared/protocol/exceptions.ts';
import { YarnClient } from '../../../shared/yarn/yarn-client.ts';
import { describeError, runTool, type ToolContext } from '../admin/tool.ts';
import type { Program } from '../dfs/environment.ts';
import { UsageError } from '../dfs/errors.ts';

/** Returns the exit code of its Java namesake, which may be negative. */
export type YarnTool = (context: YarnContext, args: string[]) => Promise<number>;

export type YarnContext = ToolContext &
  Readonly<{
    /** The settings of the cluster that the command is aimed at. */
    clusterConfig(): Promise<Configuration>;
    /** Closed when the tool returns. */
    yarn(): Promise<YarnClient>;
  }>;

/** What the JVM exits with when `main` throws. */
const EXIT_UNCAUGHT = 1;

const ADDRESS = masterAddresses.resourceManager.key;

export function yarnProgram(tool: YarnTool): Program {
  return (argv, environment) =>
    runTool((context, args) => runYarnTool(tool, context, args), argv, environment);
}

async function runYarnTool(tool: YarnTool, context: ToolContext, args: string[]): Promise<number> {
  const { host, user, config } = context;
  const clusterConfig = async (): Promise<Configuration> => {
    if (ADDRESS in config.toRecord()) return config;
    const found = (await context.defaultClusterConfig()).with(config.toRecord());
    // The default address may well be that of a minidoop cluster, which was not meant.
    if (ADDRESS in found.toRecord()) return found;
    throw new UsageError(`The settings name no one ResourceManager. Add -D ${ADDRESS}=HOST:PORT`);
  };
  let client: YarnClient | undefined;
  const yarn = async (): Promise<YarnClient> => {
    client ??= new YarnClient(host, { config: await clusterConfig(), user });
    return client;
  };
  try {
    return await tool({ ...context, clusterConfig, yarn }, args);
  } catch (error) {
    if (!(error instanceof HadoopError || error instanceof UsageError)) throw error;
    return context.fail(EXIT_UNCAUGHT, describeError(error));
  } finally {
    client?.close();
  }
}
