import { HdfsClient } from '../../shared/hdfs/index.ts';
import type { Host } from '../../shared/host/host.ts';
import { RpcClient } from '../../shared/rpc/client.ts';
import { asError } from '../../shared/util/errors.ts';
import {
  attemptOf,
  findToken,
  NodeManagerClient,
  SchedulerClient,
  TokenKind,
} from '../../shared/yarn/index.ts';
import { type Container, resourceOf, specOf } from '../engine/application/container.ts';
import { MasterProtocol, membership } from '../engine/protocol.ts';
import { MASTER_RETRY_MS } from '../engine/settings.ts';
import { Fleet } from './fleet.ts';

type DriverClient = RpcClient<typeof MasterProtocol>;

/**
 * Runs executors for a driver, wherever that is, until it finishes or disappears.
 * Rejects when this attempt cannot go on, which leaves YARN free to start another.
 */
export async function runApplicationMaster(host: Host, container: Container): Promise<void> {
  const { config, setup, settings, secret } = container;
  const token = findToken(container.credentials, TokenKind.amRm);
  if (!token) throw new Error(`The container's credentials lack a ${TokenKind.amRm}`);
  const scheduler = new SchedulerClient(host, { config, token });
  const hdfs = new HdfsClient(host, { config, user: setup.user, retryForMs: MASTER_RETRY_MS });
  const driver = new RpcClient(host, MasterProtocol, {
    address: setup.driver,
    token: membership(secret).token,
    timeoutMs: settings.networkTimeoutMs,
  });

  const [spec] = await Promise.all([specOf('executor', hdfs, setup, secret), scheduler.register()]);
  const fleet = new Fleet(host, {
    scheduler,
    nodes: new NodeManagerClient(host),
    resource: resourceOf('executor', settings),
    spec,
    // If the driver has gone, the call that waits for its orders fails too.
    ended: (id, reason) => void driver.call('containerEnded', { id, reason }).catch(() => {}),
  });
  const verdict = followOrders(driver, attemptOf(container.id).attemptId, fleet);
  await Promise.race([verdict, scheduler.run(fleet)]);

  const failure = await verdict;
  host.log.info({ failure }, 'finishing');
  // First, because YARN kills this process soon after the finish, and the driver may not be there to do it.
  await hdfs
    .delete(setup.stagingDir, { recursive: true })
    .catch((err) => host.log.warn({ err }, 'could not remove the staging folder'));
  await scheduler.finish(failure === undefined ? 'APP_SUCCEEDED' : 'APP_FAILED', failure);
}

/** Resolves to the reason why the application has failed, if it has. */
async function followOrders(
  driver: DriverClient,
  attempt: number,
  fleet: Fleet,
): Promise<string | undefined> {
  try {
    await driver.call('register', { attempt });
    for (;;) {
      const { executors, places, replace, release, finish, failure } = await driver.call('nextOrder', {});
      if (finish) return failure;
      if (executors !== undefined) fleet.want(executors, places);
      if (replace !== undefined) fleet.replace(replace);
      if (release !== undefined) fleet.release(release);
    }
  } catch (error) {
    return `The driver went away without stopping its context. ${asError(error).message}`;
  }
}
