import { onTestFinished, test } from 'vitest';
import { Configuration } from '../../shared/config/configuration.ts';
import { scratchFolder } from '../support/cli.ts';
import { runTasksAcrossRestart } from '../support/restart-drill.ts';
import { startDaemons } from './harness/index.ts';

test("our scheduler client resyncs with Apache's restarted ResourceManager", async () => {
  const peer = await startDaemons({
    nodeManagers: 1,
    set: {
      'yarn.resourcemanager.recovery.enabled': 'true',
      'yarn.resourcemanager.fs.state-store.uri': `file://${await scratchFolder()}`,
      'yarn.resourcemanager.work-preserving-recovery.scheduling-wait-ms': '0',
      'yarn.resourcemanager.nodemanagers.heartbeat-interval-ms': '100',
    },
  });
  onTestFinished(() => peer.stop());
  await runTasksAcrossRestart(new Configuration(peer.settings), peer.restartResourceManager);
});
