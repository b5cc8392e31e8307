import { once } from 'node:events';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { findClientConfig } from '../../../../shared/config/edge/client-config.ts';
import type { Host } from '../../../../shared/host/host.ts';
import { createRealHost } from '../../../../shared/host/real/index.ts';
import { revocable } from '../../../../shared/host/revocable.ts';
import type { Layout } from '../../../cluster/edge/layout.ts';
import type { RunningCluster } from '../../../cluster/edge/supervisor.ts';
import { startCluster } from '../../../cluster/edge/throw-away.ts';
import { startContext } from '../../../engine/context.ts';
import { type Outcome, type RunOptions, runSteps } from '../runner.ts';
import type { Scenario } from '../scenario.ts';
import type { Testbed } from '../testbed.ts';

/** Runs it on a throw-away cluster: real sockets, disks, containers and time. */
export async function runScenario(
  scenario: Scenario,
  options: RunOptions & Layout & Readonly<{ signal: AbortSignal }>,
): Promise<Outcome> {
  const { signal, onWarning, processes } = options;
  const cluster = await startCluster({ ...scenario.cluster, onWarning, signal, processes });
  const { host, revoke } = revocable(createRealHost());
  const ended = new AbortController();
  try {
    const testbed = await testbedOf(cluster, host);
    signal.throwIfAborted();
    const interrupted = once(signal, 'abort', { signal: ended.signal }).then(() =>
      Promise.reject(signal.reason),
    );
    return await Promise.race([runSteps(testbed, scenario.steps, options), interrupted]);
  } finally {
    ended.abort();
    await revoke();
    await cluster.stop();
  }
}

async function testbedOf(cluster: RunningCluster, host: Host): Promise<Testbed> {
  const locator = { hadoopConf: cluster.confDir };
  return {
    host,
    config: await findClientConfig(locator),
    superuser: userInfo().username,
    nodes: () => cluster.status().nodes,
    storageOf: ({ name }) => ({ disk: host.disk, folder: join(cluster.dir, 'data', name) }),
    fault: cluster.fault,
    faults: cluster.faults,
    misfires: cluster.misfires,
    clearFaults: cluster.clearFaults,
    advanceClock: cluster.advanceClock,
    startContext: async (setup) => {
      const { onThisMachine } = await import('../../../engine/edge/seats.ts');
      return startContext(host, { ...(await onThisMachine(locator, setup.conf)), ...setup });
    },
  };
}
