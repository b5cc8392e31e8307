import { expect, test } from 'vitest';
import { findClientConfig } from '../../shared/config/edge/client-config.ts';
import { createRealHost } from '../../shared/host/real/index.ts';
import { YarnClient } from '../../shared/yarn/index.ts';
import { scratchCli } from '../support/cli.ts';
import { runTasksAcrossRestart } from '../support/restart-drill.ts';

test('containers outlive the ResourceManager, and their application outlives the cluster', async () => {
  const { dir, minidoop, up } = await scratchCli();
  await up('--nodes', '2');
  const report = await runTasksAcrossRestart(await findClientConfig({ dir }), async (whileDown) => {
    await minidoop('fault', 'kill', 'rm1');
    await whileDown();
    await minidoop('fault', 'restart', 'rm1');
  });

  await minidoop('down');
  await up();
  const yarn = new YarnClient(createRealHost(), {
    config: await findClientConfig({ dir }),
    user: report.user,
  });
  const { applicationId, state, finalStatus, finishTimeMs } = report;
  expect(await yarn.list()).toMatchObject([{ applicationId, state, finalStatus, finishTimeMs }]);
  const next = await yarn.newApplication();
  expect(next.applicationId.clusterTimestamp).toBeGreaterThan(applicationId.clusterTimestamp);
  yarn.close();
});
