import { posix } from 'node:path';
import { applicationOf, attemptOf, formatApplicationId } from '../../../shared/yarn/index.ts';
import type { ApplicationOpener } from './application.ts';
import { type Container, type JobSetup, type Setup, stage } from './container.ts';
import { attachmentsOf } from './files.ts';

/**
 * The application of a driver in cluster mode. Its master is beside it, and `tellMaster` reaches that.
 * The job may have changed settings since its submission, so executors get a setup of their own.
 */
export function enclosingApplication(
  container: Container<JobSetup>,
  tellMaster: (setup: Setup) => void,
): ApplicationOpener {
  const { attemptId } = attemptOf(container.id);
  const id = formatApplicationId(applicationOf(container.id));
  const { job, ...submitted } = container.setup;
  const files = Object.entries(submitted.files).filter(([name]) => name !== job.driverOnly);
  let hasMaster = false;
  return async (cluster, { config, settings }) => ({
    id,
    runId: attemptId === 1 ? id : `${id}_${attemptId}`,
    secret: container.secret,
    async summonMaster(driver) {
      const stagingDir = posix.join(submitted.stagingDir, `attempt-${attemptId}`);
      const setup = { ...submitted, files: Object.fromEntries(files), config: config.toRecord() };
      tellMaster(await stage(cluster, { ...setup, stagingDir, driver }, attachmentsOf(settings)));
    },
    async watchUntil() {
      // Only the first wait can end well: another master would come with another driver.
      if (hasMaster) throw new Error(`${id} has lost its ApplicationMaster`);
      hasMaster = true;
    },
    // The master cleans up once the job's process has ended.
    remove: async () => {},
  });
}
