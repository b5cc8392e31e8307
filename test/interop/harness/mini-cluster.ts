import { type Peer, PeerHome, type PeerOptions } from './peer.ts';

export type MiniCluster = Peer &
  Readonly<{
    /** Numbers start at 1, as in `dn1`. The NameNode is not told. */
    killDataNode(number: number): Promise<void>;
    /** Writes from inside the cluster's JVM, as a Java test would. */
    writeFile(path: string, text: string): Promise<void>;
  }>;

/** MiniDFSCluster, MiniYARNCluster or both, in one JVM. Resolves once every worker has registered. */
export function startMiniCluster({
  dataNodes = 0,
  nodeManagers = 0,
  set = {},
}: PeerOptions): Promise<MiniCluster> {
  return PeerHome.launch(async (home) => {
    await home.configure(set);
    const jvm = await home.start('MiniCluster', [`${dataNodes}`, `${nodeManagers}`], { logLevel: 'WARN' });
    const [addresses] = await jvm.waitFor('stdout', /(?<=^ready ).+\n/m);
    await home.configure(JSON.parse(addresses));

    let lastCommandId = 0;
    async function command(...words: string[]): Promise<void> {
      const id = ++lastCommandId;
      jvm.stdin.write(`${JSON.stringify([id, ...words])}\n`);
      await jvm.waitFor('stdout', new RegExp(`^done ${id}\n`, 'm'));
    }
    return {
      killDataNode: (number: number) => command('killDataNode', `${number}`),
      writeFile: (path: string, text: string) => command('writeFile', path, text),
    };
  });
}
