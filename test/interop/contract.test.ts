// Hadoop's own file system contract tests, unmodified, against minidoop.
import { expect, onTestFinished, test } from 'vitest';
import { startCluster } from '../../services/cluster/index.ts';
import { runJava } from './harness/index.ts';

/** What Hadoop declares of HDFS when it runs these tests. Its test jar leaves that file out. */
const HDFS_PROMISES = [
  'test.root-tests-enabled',
  'is-case-sensitive',
  'rejects-seek-past-eof',
  'rename-returns-false-if-dest-exists',
  'rename-returns-false-if-source-missing',
  'supports-append',
  'supports-atomic-directory-delete',
  'supports-atomic-rename',
  'supports-block-locality',
  'supports-concat',
  'supports-content-check',
  'supports-file-reference',
  'supports-getfilestatus',
  'supports-hflush',
  'supports-hsync',
  'supports-seek',
  'supports-settimes',
  'supports-strict-exceptions',
  'supports-unbuffer',
  'supports-unix-permissions',
];

const SETTINGS = {
  ...Object.fromEntries(HDFS_PROMISES.map((promise) => [`fs.contract.${promise}`, true])),
  'fs.contract.metadata_updated_on_hsync': false,
  'fs.file.contract.test.random-seek-count': 500,
  'dfs.blocksize': 1024,
  'dfs.namenode.fs-limits.min-block-size': 0,
  'dfs.replication': 2,
};

const suite = (passed: number, ...skipped: string[]) => ({ passed, skipped, failed: [] });

/** docs/compatibility.md gives the same counts. */
const EXPECTED = {
  Append: suite(8),
  // These three need a file system that deletes several paths in one call, which HDFS is not.
  BulkDelete: suite(
    16,
    'testDeletePathsDirectory()',
    'testDeleteSamePathsMoreThanOnce()',
    'testChildPaths()',
  ),
  Concat: suite(5),
  ContentSummary: suite(2),
  Create: suite(16),
  Delete: suite(8),
  GetFileStatus: suite(20),
  LeaseRecovery: suite(3),
  Mkdir: suite(8),
  Open: suite(27),
  PathHandle: suite(56),
  Rename: suite(10),
  RootDirectory: suite(9),
  SafeMode: suite(1),
  Seek: suite(18),
  SetTimes: suite(1),
  Unbuffer: suite(6),
  VectoredRead: suite(46),
};

test("Hadoop's contract tests pass", async () => {
  const cluster = await startCluster({ nodes: 2, set: SETTINGS });
  onTestFinished(() => cluster.stop());

  const { stdout, stderr } = await runJava('Contract', Object.keys(EXPECTED), {
    confDir: cluster.confDir,
    cwd: cluster.dir,
    testJars: true,
    logLevel: 'ERROR',
    jvmOptions: ['-XX:TieredStopAtLevel=1'],
  });

  const [report] = /(?<=^report ).+/m.exec(stdout) ?? expect.unreachable(stderr);
  expect(JSON.parse(report)).toEqual(EXPECTED);
});
