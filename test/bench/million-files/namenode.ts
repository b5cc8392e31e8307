// `namenode.ts DIR` runs a NameNode alone. It prints "ready" and its addresses, then "writable", and answers
// a line of input with "memory" and what it holds. It ends with its input.
import { startNameNode } from '../../../services/namenode/index.ts';
import { masterAddresses } from '../../../shared/config/addresses.ts';
import { Configuration } from '../../../shared/config/configuration.ts';
import { createRealHost } from '../../../shared/host/real/index.ts';
import { SECRET, SUPERUSER } from './namespace.ts';

const config = new Configuration({
  [masterAddresses.nameNode.key]: '127.0.0.1:0',
  [masterAddresses.nameNodeForDataNodes.key]: '127.0.0.1:0',
});
const setup = { name: 'nn1', config, dataDir: process.argv[2] ?? '', secret: SECRET, superuser: SUPERUSER };
const { address, serviceAddress, writable } = await startNameNode(createRealHost(), setup);
console.log(`ready ${JSON.stringify({ address, serviceAddress })}`);
void writable.then(() => console.log('writable'));

process.stdin.on('end', () => process.exit());
process.stdin.on('data', () => {
  const residentBytes = process.memoryUsage.rss();
  globalThis.gc?.();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  console.log(`memory ${JSON.stringify({ heapBytes: heapUsed + arrayBuffers, residentBytes })}`);
});
