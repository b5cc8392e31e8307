import type { ChildProcess, Host, Launch, ProcessUsage } from '../host.ts';
import type { Revocable } from '../revocable.ts';

export type ProgramContext = Readonly<{
  command: string;
  env: Readonly<Record<string, string>>;
  workDir: string;
  /** What its processes seem to use. A program that wants to be measured fills it in. */
  tree: ProcessUsage[];
}>;

/** What stands in for a child process. It resolves to its exit status. */
export type Program = (host: Host, context: ProgramContext) => Promise<number>;
export type Programs = (command: string) => Program | undefined;

const START_UP_MS = 30;
const COMMAND_NOT_FOUND = 127;
const STATUS_AFTER = { SIGKILL: 137, SIGTERM: 143 };

export function runProgram(
  pid: number,
  { host, revoke }: Revocable,
  launch: Launch,
  programs: Programs,
): ChildProcess {
  const exit = Promise.withResolvers<number>();
  const end = (status: number): void => void revoke().then(() => exit.resolve(status));

  const env: Record<string, string> = {};
  for (const [name, value] of launch.environment) env[name] = expand(value, env);
  const command = expand(launch.command, env);
  const program = programs(command) ?? (async () => COMMAND_NOT_FOUND);

  const tree: ProcessUsage[] = [];
  host.clock.after(START_UP_MS, () => {
    program(host, { command, env, workDir: launch.workDir, tree }).then(end, (error) => {
      host.log.error({ err: error }, 'program crashed');
      end(1);
    });
  });
  return {
    pid,
    exited: exit.promise,
    tree: async () => tree,
    signal(signal) {
      // SIGQUIT only asks a container for a thread dump.
      if (signal !== 'SIGQUIT') end(STATUS_AFTER[signal]);
    },
  };
}

function expand(text: string, env: Readonly<Record<string, string>>): string {
  return text.replace(
    /\$(?:\{(\w+)\}|(\w+))/g,
    (_, braced?: string, bare?: string) => env[braced ?? bare ?? ''] ?? '',
  );
}
