import type { NodeStatus } from '../node.ts';

/** Where a running cluster can be reached. */
export type Endpoints = Readonly<{
  /** Such as `hdfs://127.0.0.1:8020`. */
  hdfs: string;
  /** The NameNode's HTTP port, such as `http://127.0.0.1:9870`. */
  webhdfs: string;
  /** The ResourceManager's HTTP port, such as `http://127.0.0.1:8088`. */
  yarn: string;
  /** The URL of the admin API. */
  admin: string;
  /** A ready `HADOOP_CONF_DIR` for Hadoop's own clients. */
  confDir: string;
  /** The cluster's folder, for `--dir`. Each daemon has a log in its `logs`. */
  dir: string;
}>;

export type ClusterStatus = Endpoints & Readonly<{ pid: number; nodes: readonly NodeStatus[] }>;

/** The variables by which other programs find the cluster. */
export function environmentOf({
  hdfs,
  webhdfs,
  yarn,
  admin,
  confDir,
  dir,
}: Endpoints): Record<string, string> {
  return {
    HADOOP_CONF_DIR: confDir,
    MINIDOOP_DIR: dir,
    MINIDOOP_HDFS: hdfs,
    MINIDOOP_WEBHDFS: webhdfs,
    MINIDOOP_YARN: yarn,
    MINIDOOP_ADMIN: admin,
  };
}
