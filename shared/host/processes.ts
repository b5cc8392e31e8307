export interface Processes {
  /** Starts a process group. It and its descendants die with this Host, even after a `kill -9`. */
  launch(program: Launch): ChildProcess;
}

/** A command as YARN defines it: shell text, with variables whose values the shell expands too. */
export type Launch = Readonly<{
  command: string;
  /** Exported in this order, so a value can refer to an earlier one. */
  environment: ReadonlyArray<readonly [name: string, value: string]>;
  /** Variables taken from this machine's own environment, if it has them, before all others. */
  inherit: readonly string[];
  workDir: string;
  /** Receives whatever output the command does not redirect itself. */
  outputFile: string;
}>;

export interface ChildProcess {
  readonly pid: number;
  /** The exit status, or 128 plus the signal's number. By then the whole group is gone; those that left it follow. */
  readonly exited: Promise<number>;
  signal(signal: 'SIGTERM' | 'SIGKILL' | 'SIGQUIT'): void;
  /** Itself and its descendants, as they were a moment ago. */
  tree(): Promise<readonly ProcessUsage[]>;
}

export type ProcessUsage = Readonly<{
  pid: number;
  parentPid: number;
  sessionId: number;
  name: string;
  /** Since it started. */
  cpuMs: number;
  virtualBytes: number;
  residentBytes: number;
}>;
