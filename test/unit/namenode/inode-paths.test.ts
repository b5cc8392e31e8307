import { expect, test } from 'vitest';
import { masterAddresses } from '../../../shared/config/addresses.ts';
import { FileNotFoundException } from '../../../shared/protocol/exceptions.ts';
import { ClientProtocol } from '../../../shared/protocol/hdfs/client-protocol.ts';
import { RpcClient } from '../../../shared/rpc/client.ts';
import { withSimulatedCluster } from '../../support/simulated-cluster.ts';

test('an inode id names its file until that is deleted, wherever it moves', () =>
  withSimulatedCluster({ nodes: 1 }, async ({ fs, host, config }) => {
    await fs.writeFile('/a/file', 'text');
    const address = config.get(masterAddresses.nameNode);
    const nameNode = new RpcClient(host, ClientProtocol, { address, user: 'ann' });
    const { status } = await nameNode.call('getFileInfo', { src: '/a' });
    const byId = `/.reserved/.inodes/${status.fileId}`;

    await fs.rename('/a', '/b');
    expect(await fs.readFile(`${byId}/file`, 'utf8')).toBe('text');
    expect(await fs.readFile('/.reserved/.inodes/16385/b/file', 'utf8')).toBe('text');

    await fs.delete('/b', { recursive: true });
    await expect(fs.readFile(`${byId}/file`)).rejects.toSatisfy(FileNotFoundException.is);
    await expect(fs.readFile('/.reserved/.inodes/b')).rejects.toThrow('Invalid inode path');
  }));
