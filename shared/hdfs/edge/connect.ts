import { Configuration } from '../../config/configuration.ts';
import { type ClusterLocator, currentUser, findClientConfig } from '../../config/edge/client-config.ts';
import { createRealHost } from '../../host/real/index.ts';
import { Hdfs } from './hdfs.ts';

export type ConnectOptions = Readonly<{
  /** The default is `$HADOOP_USER_NAME`, or else the OS user. */
  user?: string;
  /** Hadoop's client keys, such as `dfs.replication`. They win over the cluster's. */
  set?: Readonly<Record<string, string>>;
  /** How long to keep trying a NameNode that cannot be reached, or still waits for its DataNodes. */
  retryForMs?: number;
}>;

/**
 * A client of the cluster at an hdfs:// URL, in a minidoop folder, or in a Hadoop configuration folder. The
 * default is the cluster that the CLI would use. Rejects if the NameNode does not answer.
 */
export async function connect(
  cluster: string | ClusterLocator = {},
  { user = currentUser(), set = {}, retryForMs }: ConnectOptions = {},
): Promise<Hdfs> {
  const [url, config] =
    typeof cluster === 'string'
      ? [cluster, new Configuration()]
      : [undefined, await findClientConfig(cluster)];
  const fs = new Hdfs(createRealHost(), { config: config.with(set), user, url, retryForMs });
  try {
    await fs.stat('/');
    return fs;
  } catch (error) {
    fs.close();
    throw error;
  }
}
