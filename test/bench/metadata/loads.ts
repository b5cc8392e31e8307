// The same batches of metadata operations, made by Hadoop's Java client and by ours.
import assert from 'node:assert/strict';
import type { Hdfs } from '../../../shared/hdfs/edge/index.ts';
import { startJava } from '../../interop/harness/index.ts';

/** `count` operations, going round the files `folder/0` to `folder/<files - 1>`. */
export type Batch = Readonly<{
  /** A create makes an empty file and closes it: two calls, each synced. */
  kind: 'creates' | 'stats';
  folder: string;
  files: number;
  count: number;
  threads: number;
}>;

export type Load = Readonly<{ run(batch: Batch): Promise<unknown>; stop(): Promise<unknown> }>;

export async function javaLoad(confDir: string): Promise<Load> {
  const jvm = await startJava('MetadataLoad', [], { confDir, logLevel: 'WARN' });
  let lastId = 0;
  return {
    run({ kind, folder, files, count, threads }) {
      const id = ++lastId;
      jvm.stdin.write(`${[id, kind, folder, files, count, threads].join(' ')}\n`);
      return jvm.waitFor('stdout', new RegExp(`^done ${id}\n`, 'm'));
    },
    stop: () => jvm.stop(),
  };
}

/** In place of threads, it has that many calls under way at once. */
export function ourLoad(fs: Hdfs): Load {
  const operations = {
    creates: async (path: string) => (await fs.create(path)).close(),
    stats: async (path: string) => assert(await fs.stat(path)),
  };
  return {
    run({ kind, folder, files, count, threads }) {
      let next = 0;
      const work = async () => {
        while (next < count) await operations[kind](`${folder}/${next++ % files}`);
      };
      return Promise.all(Array.from({ length: threads }, work));
    },
    stop: async () => fs.close(),
  };
}
