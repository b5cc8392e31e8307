import type { Host } from '../../shared/host/host.ts';
import {
  type ContainerProcess,
  type Job,
  type JobSetup,
  readContainer,
} from '../engine/application/container.ts';
import { type ExecutorProcess, runExecutor } from '../engine/executor/executor.ts';
import { ApplicationMaster, type JobProcess } from './application-master.ts';

export type ContainerStart = ContainerProcess &
  ExecutorProcess &
  Readonly<{ role: string | undefined; startJob(job: Job): JobProcess }>;

/** The program of every container of an engine application. Resolves to its exit status. */
export async function runContainer(host: Host, start: ContainerStart): Promise<number> {
  try {
    await play(host, start);
    return 0;
  } catch (err) {
    host.log.error({ err }, `the ${start.role} failed`);
    return 1;
  }
}

async function play(host: Host, start: ContainerStart): Promise<void> {
  if (start.role === 'driver') {
    const container = await readContainer<JobSetup>(host.disk, start);
    return new ApplicationMaster(host, container).supervise(() => start.startJob(container.setup.job));
  }
  const container = await readContainer(host.disk, start);
  if (start.role === 'appmaster') return new ApplicationMaster(host, container).serve(container.setup);
  if (start.role === 'executor') return runExecutor(host, container, start);
  throw new Error(`Expected appmaster, driver or executor, but got ${start.role}`);
}
