// `submit --deploy-mode cluster`: ships the job, and follows its application to the end.
import { rmSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  type ClusterLocator,
  currentUser,
  findClientConfig,
} from '../../../shared/config/edge/client-config.ts';
import { blueprintOf, connect } from '../../engine/application/application.ts';
import { YarnApplication } from '../../engine/application/yarn-application.ts';
import type { Kept } from '../../engine/driver/keeper.ts';
import { keptHost, stopApplications } from '../../engine/edge/process-keeper.ts';
import { ONLY_IN_CLIENT_MODE, readRuntime, readSubmission, warnOfUnused } from '../../engine/edge/seats.ts';
import { progressPrinter, terminalLog } from '../../engine/edge/terminal.ts';
import { packJob } from './job-archives.ts';

export async function submitToCluster(job: string, args: readonly string[]): Promise<void> {
  const { conf = {}, ...locator } = readSubmission();
  const { host, keeper } = keptHost({ log: terminalLog }, locator);
  const blueprint = blueprintOf(
    { conf, config: await findClientConfig(locator), user: currentUser() },
    terminalLog,
  );
  const { waitsForEnd, showProgress } = blueprint.settings;
  warnOfUnused(conf, ONLY_IN_CLIENT_MODE, 'in cluster mode');
  const cluster = connect(host, blueprint);
  const application = await keeper.hold(YarnApplication.reserve(cluster, blueprint, await readRuntime()));

  const scratch = await mkdtemp(join(tmpdir(), 'minidoop-job-'));
  const removeScratch = (): void => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  let lostBecause: string | undefined;
  const submission: Kept = {
    async stop() {
      removeScratch();
      await keeper.hold(application.remove({ masterWasTold: false })).catch((err) => {
        if (!lostBecause) terminalLog.warn({ err }, `Could not clean up after ${application.id}`);
      });
      keeper.release(submission);
    },
    abandon(reason) {
      lostBecause = reason;
      cluster.yarn.close();
      cluster.hdfs.close();
    },
  };

  const submit = async (): Promise<void> => {
    const { archives, ...packed } = await packJob(job, args, scratch);
    await application.submitJob({ ...packed, conf }, archives);
    removeScratch();
  };
  const follow = async (): Promise<void> => {
    const report = await application.follow(showProgress ? progressPrinter() : () => {}).catch((error) => {
      // Being out of reach is no reason to kill a job that needs nothing from this machine.
      keeper.release(submission);
      throw new Error(`Lost sight of ${application.id}. ${lostBecause ?? error.message}`);
    });
    const logs = logsCommand(locator, application.id);
    if (report.finalStatus === 'APP_SUCCEEDED') {
      console.error(`${application.id} has succeeded. For its output: ${logs} -log_files stdout`);
    } else {
      const end = report.state === 'KILLED' ? 'was killed' : 'has failed';
      console.error(`${application.id} ${end}. ${report.diagnostics.trim()}\nFor the driver's logs: ${logs}`);
      process.exitCode = 1;
    }
  };

  keeper.adopt(submission);
  try {
    await keeper.hold(submit().then(waitsForEnd ? follow : undefined));
    if (waitsForEnd) return;
    keeper.release(submission);
    console.log(application.id);
  } finally {
    await stopApplications();
  }
}

function logsCommand({ dir, hadoopConf }: ClusterLocator, applicationId: string): string {
  const target = hadoopConf ? ['--hadoop-conf', hadoopConf] : dir ? ['--dir', dir] : [];
  const words = ['minidoop', ...target, 'yarn', 'logs', '-applicationId', applicationId, '-am', '-1'];
  return words
    .map((word) => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(' ');
}
