import { HdfsClient } from '../../../shared/hdfs/index.ts';
import { HadoopError } from '../../../shared/protocol/exceptions.ts';
import { asError } from '../../../shared/util/errors.ts';
import type { Environment } from '../dfs/environment.ts';
import { UsageError } from '../dfs/errors.ts';
import { FileSystems } from '../dfs/file-systems.ts';
import { parseGenericOptions } from '../dfs/generic-options.ts';
import { Output } from '../dfs/output.ts';

/** Returns the exit code of its Java namesake, which may be negative. */
export type Tool = (context: ToolContext, args: string[]) => Promise<number>;

export type ToolContext = Environment &
  Readonly<{
    output: Output;
    /** The cluster that the path is on, which by default is that of `fs.defaultFS`. */
    hdfs(path?: string): Promise<HdfsClient>;
    /** Writes the lines to standard error, and returns the exit code. */
    fail(exitCode: number, ...lines: string[]): number;
  }>;

export async function runTool(tool: Tool, argv: readonly string[], given: Environment): Promise<number> {
  const { settings, rest } = await parseGenericOptions(argv);
  const environment = { ...given, config: given.config.with(settings) };
  const output = new Output(environment.stdout, environment.stderr);
  const fileSystems = new FileSystems(environment);
  const context: ToolContext = {
    ...environment,
    output,
    async hdfs(path = '/') {
      const fs = await fileSystems.of(path);
      if (fs instanceof HdfsClient) return fs;
      throw new UsageError(`FileSystem ${fs.url}/ is not an HDFS file system`);
    },
    fail(exitCode, ...lines) {
      output.warn(`${lines.join('\n')}\n`);
      return exitCode;
    },
  };
  try {
    return (await tool(context, rest)) & 0xff;
  } finally {
    output.flush();
    fileSystems.close();
  }
}

/** Removes the flag from the arguments, wherever it is. */
export function takeFlag(args: string[], flag: string): boolean {
  const index = args.indexOf(flag);
  if (index >= 0) args.splice(index, 1);
  return index >= 0;
}

export function asksForHelp(args: readonly string[]): boolean {
  return args.length === 1 && /^(-h|--?help)$/i.test(args[0] ?? '');
}

/** A NameNode's message goes on with its stack trace. */
export function reasonOf(error: unknown): string {
  return asError(error).message.split('\n', 1)[0] ?? '';
}

/** As Java prints an exception. */
export function describeError(error: unknown): string {
  const own = error instanceof UsageError ? 'java.lang.IllegalArgumentException' : 'java.io.IOException';
  return `${error instanceof HadoopError ? error.className : own}: ${reasonOf(error)}`;
}
