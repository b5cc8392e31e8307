import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Configuration } from '../../shared/config/configuration.ts';
import { createRealHost } from '../../shared/host/real/index.ts';
import { scratchFolder } from './cli.ts';
import { startTaskMaster } from './task-master.ts';

type Restart = (whileDown: () => Promise<unknown>) => Promise<unknown>;

/** Runs real tasks across a restart of the ResourceManager, minidoop's or Apache's. Resolves to the last report. */
export async function runTasksAcrossRestart(config: Configuration, restart: Restart) {
  const folder = await scratchFolder();
  const appears = (name: string) =>
    expect.poll(() => existsSync(join(folder, name)), { timeout: 60_000 }).toBe(true);
  const master = await startTaskMaster(createRealHost(), config, userInfo().username);
  const runUntilTold = (name: string, status: number) =>
    master.run(
      `cd ${folder}; touch ${name}; until [ -e ${name}.go ]; do sleep 0.05; done; touch ${name}.done; exit ${status}`,
    );

  const tasks = [runUntilTold('during', 3), runUntilTold('after', 4)];
  await Promise.all([appears('during'), appears('after')]);
  await restart(async () => {
    tasks.push(master.run('exit 5'));
    await writeFile(join(folder, 'during.go'), '');
    await appears('during.done');
  });
  await tasks[2];
  await writeFile(join(folder, 'after.go'), '');

  expect(await Promise.all(tasks)).toMatchObject([
    { exitStatus: 3 },
    { exitStatus: 4 },
    { exitStatus: 5, id: expect.stringMatching(/^container_e01_/) },
  ]);
  const report = await master.finish();
  expect(report).toMatchObject({ finalStatus: 'APP_SUCCEEDED', currentAttemptId: { attemptId: 1 } });
  return report;
}
