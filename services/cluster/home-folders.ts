import type { HdfsClient } from '../../shared/hdfs/index.ts';

/** Anyone may write, and only owners may remove. */
const SHARED_MODE = 0o1777;

/** What clients expect of any Hadoop cluster: a home for its superuser, and /tmp. */
export async function makeHomeFolders(fs: HdfsClient): Promise<void> {
  if (!(await fs.exists(fs.workingDirectory))) await fs.mkdirs(fs.workingDirectory);
  if (await fs.exists('/tmp')) return;
  await fs.mkdirs('/tmp');
  await fs.setMode('/tmp', SHARED_MODE);
}
