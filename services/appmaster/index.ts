import type { Host } from '../../shared/host/host.ts';
import { type ContainerProcess, readContainer } from '../engine/application/container.ts';
import { type ExecutorProcess, runExecutor } from '../engine/executor/executor.ts';
import { runApplicationMaster } from './application-master.ts';

export type ContainerStart = ContainerProcess & ExecutorProcess & Readonly<{ role: string | undefined }>;

/** The program of every container of an engine application. Resolves to its exit status. */
export async function runContainer(host: Host, start: ContainerStart): Promise<number> {
  try {
    const container = await readContainer(host.disk, start);
    if (start.role === 'appmaster') await runApplicationMaster(host, container);
    else if (start.role === 'executor') await runExecutor(host, container, start);
    else throw new Error(`Expected appmaster or executor, but got ${start.role}`);
    return 0;
  } catch (err) {
    host.log.error({ err }, `the ${start.role} failed`);
    return 1;
  }
}
