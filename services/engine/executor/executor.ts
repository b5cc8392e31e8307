import { posix } from 'node:path';
import { inspect } from 'node:util';
import { HdfsClient } from '../../../shared/hdfs/index.ts';
import type { Host } from '../../../shared/host/host.ts';
import { RpcClient } from '../../../shared/rpc/client.ts';
import { serveRpc } from '../../../shared/rpc/server.ts';
import { asError } from '../../../shared/util/errors.ts';
import { attemptOf, formatContainerId } from '../../../shared/yarn/ids.ts';
import type { Container } from '../application/container.ts';
import type { CodeUnpacker } from '../code.ts';
import { budgetOf } from '../memory/budget.ts';
import { ExecutorProtocol, membership, type TaskReport } from '../protocol.ts';
import { MASTER_RETRY_MS } from '../settings.ts';
import { ShuffleFiles } from '../shuffle/files.ts';
import { ShuffleFetcher, shuffleService } from '../shuffle/service.ts';
import { Persistence } from '../storage/persistence.ts';
import { VariableProtocol } from '../variables/shared-variables.ts';
import { VariableLoader } from '../variables/stand-ins.ts';
import { Plans } from './plans.ts';
import { TaskRunner } from './task-runner.ts';

/** A driver may be silent for any time. The ApplicationMaster notices one that has vanished. */
const DRIVER_TIMEOUT_MS = 365 * 24 * 3_600_000;

export type ExecutorProcess = Readonly<{
  pid: number;
  unpacker: CodeUnpacker;
  /** Resolves to the next error that nothing catches, which then no longer ends the process. */
  nextUncaughtError?(): Promise<unknown>;
}>;

/** Runs the driver's tasks, and serves their output. Resolves once the driver is gone or has written it off. */
export async function runExecutor(
  host: Host,
  container: Container,
  { pid, unpacker, nextUncaughtError }: ExecutorProcess,
): Promise<void> {
  const { config, setup, settings } = container;
  const executorId = formatContainerId(container.id);
  const { token, auth } = membership(container.secret);
  const peerAccess = { token, timeoutMs: settings.networkTimeoutMs };
  const driverAccess = { address: setup.driver, token, timeoutMs: DRIVER_TIMEOUT_MS };

  const folder = posix.join(container.workDir, 'scratch');
  await host.disk.makeDirectory(folder);
  const budget = budgetOf(settings);
  const files = new ShuffleFiles(host.disk, folder);
  const persistence = new Persistence(host, { executorId, folder, budget, ...peerAccess });
  const { address } = await serveRpc(host, {
    port: 0,
    services: [shuffleService(files), persistence.service],
    auth,
  });

  const driver = new RpcClient(host, ExecutorProtocol, driverAccess);
  const variables = new VariableLoader(new RpcClient(host, VariableProtocol, driverAccess), unpacker);
  const plans = new Plans(variables, async (taskId) => (await driver.call('getPlan', { taskId })).plan);
  const runner = new TaskRunner(host, {
    driver,
    plans,
    files,
    folder,
    budget,
    persistence,
    fetcher: new ShuffleFetcher(host, { executorId, files, ...peerAccess }),
    hdfs: new HdfsClient(host, { config, user: setup.user, retryForMs: MASTER_RETRY_MS }),
  });
  await driver.call('register', {
    id: executorId,
    attempt: attemptOf(container.id).attemptId,
    pid,
    ...address,
  });

  const work = async (): Promise<never> => {
    let reports: TaskReport[] = [];
    for (;;) reports = await runner.play((await driver.call('nextHand', { reports })).assignments);
  };
  const obeyNotices = async (): Promise<never> => {
    for (;;) {
      const notice = await driver.call('nextNotice', {});
      const { cancelTask, pinDataset, dropDataset, dropVariable, dropOutputs } = notice;
      if (cancelTask !== undefined) runner.cancel(cancelTask);
      if (pinDataset !== undefined) persistence.pinDataset(pinDataset);
      if (dropDataset !== undefined) persistence.dropDataset(dropDataset);
      if (dropVariable !== undefined) plans.dropVariable(dropVariable);
      files.remove(dropOutputs).catch((err) => host.log.warn({ err }, 'could not remove a shuffle file'));
    }
  };
  // Nobody knows which task it came from, or what it has left undone. The driver answers by dismissing the executor.
  const resigning = nextUncaughtError?.().then((err) => {
    host.log.error({ err }, 'nothing caught an error');
    return driver.call('resign', { reason: `nothing caught this error: ${inspect(err)}` });
  });
  const workers = Array.from({ length: settings.executorCores }, work);
  await Promise.all([obeyNotices(), resigning, ...workers]).catch((error) =>
    host.log.info({ reason: asError(error).message }, 'the driver has gone'),
  );
}
