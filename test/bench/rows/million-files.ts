import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startJava } from '../../interop/harness/index.ts';
import { PAGE_ENTRIES, restartWith } from '../million-files/restart.ts';
import type { Readings } from '../row.ts';

const FILES = 1_000_000;
/** Filling the peer with as many would take minutes. */
const PEER_FILES = 50_000;
const MB = 1e6;

async function peerHeapBytesPerFile(): Promise<number> {
  const dir = await mkdtemp(join(tmpdir(), 'minidoop-peer-'));
  try {
    const jvmOptions = [`-Dtest.build.data=${dir}`, '-XX:+UseSerialGC', '-XX:MarkSweepAlwaysCompactCount=1'];
    const options = { testJars: true, logLevel: 'ERROR', jvmOptions, cwd: dir } as const;
    const { stdout } = await (await startJava('HeapPerFile', [`${PEER_FILES}`], options)).success();
    return Number(/^bytes (\d+)/m.exec(stdout)?.[1]);
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}

export default {
  async read() {
    const small = await restartWith(PAGE_ENTRIES);
    const large = await restartWith(FILES);
    const peerHeap = {
      against: `NameNode, scaled from ${PEER_FILES.toLocaleString('en')} files`,
      figure: ((await peerHeapBytesPerFile()) * FILES) / MB,
    };
    return [
      {
        work: 'Live heap, 1M files of one block',
        unit: 'MB',
        ours: large.heapBytes / MB,
        limit: 500,
        peer: peerHeap,
      },
      { work: 'Resident memory, 1M files', unit: 'MB', ours: large.residentBytes / MB },
      { work: 'Restart until it answers, 1M files', unit: 's', ours: large.readableMs / 1000 },
      { work: 'Restart until 3M replicas are reported', unit: 's', ours: large.writableMs / 1000 },
      {
        work: 'One listing page, 1M files in the folder',
        unit: 'ms',
        ours: large.pageMs,
        peer: { against: 'ours with 1,000 files', figure: small.pageMs },
      },
    ];
  },
} satisfies Readings;
