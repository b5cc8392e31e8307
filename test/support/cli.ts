import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { Program, type ProgramOptions } from './program.ts';

export const PROJECT_ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const BUILT_CLI = join(PROJECT_ROOT, 'dist/minidoop.js');

/** A folder that is removed after the test. */
export async function scratchFolder() {
  const folder = await mkdtemp(join(tmpdir(), 'minidoop-test-'));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

/** Runs a command without input, whether it succeeds or not. */
export function attemptCommand(command: string, args: readonly string[], options?: ProgramOptions) {
  const program = new Program(command, args, options);
  program.stdin.end();
  return program.outcome;
}

/** The built CLI, aimed at a folder of its own. Whatever cluster is left there goes down after the test. */
export async function scratchCli(bin = BUILT_CLI) {
  const cwd = await scratchFolder();
  const dir = join(cwd, 'cluster');
  const attempt = (args: string[], options: ProgramOptions = {}) =>
    attemptCommand(process.execPath, [bin, ...args], {
      cwd,
      ...options,
      env: { MINIDOOP_DIR: dir, ...options.env },
    });
  /** Resolves to the standard output of a command that must succeed. */
  const minidoop = async (...args: string[]) => {
    const { exitCode, stdout, stderr } = await attempt(args);
    if (exitCode !== 0) throw new Error(`minidoop ${args.join(' ')} exited with ${exitCode}:\n${stderr}`);
    return stdout;
  };
  const up = async (...args: string[]) =>
    JSON.parse(await minidoop('up', '--detach', '--random-ports', '--json', ...args));
  onTestFinished(async () => void (await attempt(['down'])));
  return { cwd, dir, minidoop, attempt, up };
}
