// `fill.ts DIR FILES` makes a NameNode's folder, by committing the edits that writing the files would.
import { join } from 'node:path';
import { stateMachine } from '../../../services/namenode/edits/index.ts';
import { ROOT_ID } from '../../../services/namenode/state/namespace.ts';
import { emptyState } from '../../../services/namenode/state/state.ts';
import { createRealHost } from '../../../shared/host/real/index.ts';
import { openLocalJournal } from '../../../shared/journal/local-journal.ts';
import { blockOf, FOLDER_NAME, fileName, REPLICATION, SUPERUSER } from './namespace.ts';

const FILES_PER_WRITE = 2000;

const [dir = '', files] = process.argv.slice(2);
const host = createRealHost({ durable: false });
const journal = await openLocalJournal(host, stateMachine(emptyState(host.clock)), {
  path: join(dir, 'journal'),
});
const access = { owner: SUPERUSER, group: 'supergroup', mode: 0o755 };
const folderId = ROOT_ID + 1;

function addFile(index: number): void {
  const id = folderId + 1 + index;
  const atMs = Date.now();
  const { blockId, generationStamp, numBytes } = blockOf(index);
  journal.commit({
    kind: 'addFile',
    id,
    parentId: folderId,
    name: fileName(index),
    access,
    atMs,
    replication: REPLICATION,
    blockSizeBytes: 2 ** 27,
    writer: { clientName: 'filler', clientIp: '127.0.0.1' },
  });
  journal.commit({ kind: 'addBlock', fileId: id, blockId, generationStamp });
  journal.commit({ kind: 'commitLastBlock', fileId: id, numBytes });
  journal.commit({ kind: 'closeFile', fileId: id, atMs });
}

const atMs = Date.now();
journal.commit({ kind: 'format', clusterId: 'CID-benchmark', poolId: 'BP-benchmark', access, atMs });
journal.commit({ kind: 'addDirectory', id: folderId, parentId: ROOT_ID, name: FOLDER_NAME, access, atMs });
for (let index = 0; index < Number(files); index++) {
  addFile(index);
  if (index % FILES_PER_WRITE === 0) await journal.whenDurable();
}
await journal.whenDurable();
process.exit();
