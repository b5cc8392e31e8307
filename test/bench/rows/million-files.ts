import { startJava } from '../../interop/harness/index.ts';
import { elapsedMs, medians } from '../measure.ts';
import { PAGE_ENTRIES, type Restarted, withRestarted } from '../million-files/restart.ts';
import type { Readings } from '../row.ts';
import { withTemporaryFolder } from '../temporary-folder.ts';

const FILES = 1_000_000;
/** Filling the peer with as many would take minutes. */
const PEER_FILES = 50_000;
const MB = 1e6;

async function peerHeapBytesPerFile(): Promise<number> {
  return withTemporaryFolder(async (dir) => {
    const jvmOptions = [`-Dtest.build.data=${dir}`, '-XX:+UseSerialGC', '-XX:MarkSweepAlwaysCompactCount=1'];
    const options = { testJars: true, logLevel: 'ERROR', jvmOptions, cwd: dir } as const;
    const { stdout } = await (await startJava('HeapPerFile', [`${PEER_FILES}`], options)).success();
    return Number(/^bytes (\d+)/m.exec(stdout)?.[1]);
  });
}

/** A folder is sorted when it is first listed. After that, the two NameNodes take turns. */
async function figuresOf(large: Restarted, small: Restarted) {
  const firstPageMs = await elapsedMs(large.listPage);
  const pageMs = await medians(
    { warmUps: 100, runs: 201 },
    { large: () => elapsedMs(large.listPage), small: () => elapsedMs(small.listPage) },
  );
  const { readableMs, writableMs } = large;
  return { readableMs, writableMs, firstPageMs, pageMs, ...(await large.memory()) };
}

export default {
  async read() {
    const ours = await withRestarted(PAGE_ENTRIES, (small) =>
      withRestarted(FILES, (large) => figuresOf(large, small)),
    );
    const peerHeap = {
      against: `NameNode, scaled from ${PEER_FILES.toLocaleString('en')} files`,
      figure: ((await peerHeapBytesPerFile()) * FILES) / MB,
    };
    return [
      {
        work: 'Live heap, 1M files of one block',
        unit: 'MB',
        ours: ours.heapBytes / MB,
        limit: 500,
        peer: peerHeap,
      },
      { work: 'Resident memory, 1M files', unit: 'MB', ours: ours.residentBytes / MB },
      { work: 'Restart until it answers, 1M files', unit: 's', ours: ours.readableMs / 1000 },
      { work: 'Restart until 3M replicas are reported', unit: 's', ours: ours.writableMs / 1000 },
      { work: 'First listing page after the restart', unit: 'ms', ours: ours.firstPageMs },
      {
        work: 'One listing page, 1M files in the folder',
        unit: 'ms',
        ours: ours.pageMs.large,
        peer: { against: 'ours with 1,000 files', figure: ours.pageMs.small },
      },
    ];
  },
} satisfies Readings;
