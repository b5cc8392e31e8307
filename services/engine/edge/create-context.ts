import { type Context, startContext } from '../context.ts';
import { keptHost } from './process-keeper.ts';
import { besideMaster, isBesideMaster, onThisMachine, readSubmission } from './seats.ts';
import { terminalLog } from './terminal.ts';

export type ContextOptions = Readonly<{
  /** Under Spark's keys. As in Spark, these win over what `minidoop submit` was given. */
  conf?: Readonly<Record<string, string | number | boolean>>;
  /** Such as the result of `startCluster()`. By default, the cluster that `minidoop` commands use. */
  cluster?: Readonly<{ confDir: string }>;
}>;

/**
 * Makes this process the driver of a YARN application: a new one, or in cluster mode the one that it runs in.
 * The context stops when the process has nothing left to do, or sooner by `stop()`.
 */
export async function createContext({ conf = {}, cluster }: ContextOptions = {}): Promise<Context> {
  const own = Object.fromEntries(Object.entries(conf).map(([key, value]) => [key, String(value)]));
  const submission = readSubmission();
  const { address, locator, ...setup } =
    isBesideMaster() && !cluster
      ? await besideMaster(own)
      : await onThisMachine(cluster ? { hadoopConf: cluster.confDir } : submission, {
          ...submission.conf,
          ...own,
        });
  const { host, keeper } = keptHost({ ...address, log: terminalLog }, locator);
  return keeper.hold(startContext(host, { ...setup, keeper }));
}
