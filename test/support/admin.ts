import { TOOLS } from '../../services/cli/admin/index.ts';
import { runTool } from '../../services/cli/admin/tool.ts';
import { type DfsOptions, runCaptured } from './dfs.ts';

/** `minidoop TOOL ARGS`, in this process. No word of the line may have a space in it. */
export async function admin(line: string, options: DfsOptions) {
  const [name, ...args] = line.split(' ');
  const tool = await TOOLS[name as keyof typeof TOOLS].load();
  const { exitCode, stdout, stderr } = await runCaptured(
    (argv, environment) => runTool(tool, argv, environment),
    args,
    options,
  );
  return { exitCode, stdout, stderr };
}
