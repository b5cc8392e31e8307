import type { HdfsClient } from '../../../shared/hdfs/index.ts';
import { KeyedLock } from '../../../shared/util/keyed-lock.ts';
import type { Cluster } from '../cluster.ts';
import { makeHomeFolders } from '../home-folders.ts';
import { Refusal } from '../refusal.ts';
import type { ClusterFolder } from './folder.ts';
import type { SettingsFiles } from './settings-files.ts';

type Parts = Readonly<{
  cluster: Cluster;
  folder: ClusterFolder;
  settings: SettingsFiles;
  fs: HdfsClient;
  isThrowAway: boolean;
}>;

/** The daemons start afresh on empty folders, so nothing that a test did to them can be overlooked. */
export function resetter({ cluster, folder, settings, fs, isThrowAway }: Parts): () => Promise<void> {
  const resets = new KeyedLock<Cluster>();
  return () =>
    resets.run(cluster, async () => {
      if (!isThrowAway) {
        throw new Refusal(
          'conflict',
          'This cluster keeps its data. Only a throw-away one (--ephemeral) can be reset.',
        );
      }
      await cluster.reset(async () => {
        await Promise.all([folder.eraseData(), settings.restore(cluster.config.toRecord())]);
      });
      await makeHomeFolders(fs);
    });
}
