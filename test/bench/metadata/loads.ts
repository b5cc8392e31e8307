// The same batches of metadata operations, made by Hadoop's Java client and by ours.
import assert from 'node:assert/strict';
import type { Hdfs } from '../../../shared/hdfs/edge/index.ts';
import { type Program, startJava } from '../../interop/harness/index.ts';

/** Operations for `durationMs`, going round the files `folder/0` to `folder/<files - 1>`. */
export type Batch = Readonly<{
  /** A create makes an empty file and closes it: two calls, each synced. */
  kind: 'creates' | 'stats';
  folder: string;
  files: number;
  durationMs: number;
  threads: number;
}>;

/** Resolves to the number of operations that it made. */
export type Load = (batch: Batch) => Promise<number>;

/** One JVM for every server, so that each meets an equally warm client. */
export class JavaClient {
  #lastId = 0;

  static async start(confDir: string): Promise<JavaClient> {
    return new JavaClient(await startJava('MetadataLoad', [], { confDir, logLevel: 'WARN' }));
  }

  private constructor(readonly jvm: Program) {}

  loadOn(url: string): Load {
    return async ({ kind, folder, files, durationMs, threads }) => {
      const id = ++this.#lastId;
      this.jvm.stdin.write(`${[id, url, kind, folder, files, durationMs, threads].join(' ')}\n`);
      const [count] = await this.jvm.waitFor('stdout', new RegExp(`(?<=^done ${id} )\\d+\n`, 'm'));
      return Number(count);
    };
  }
}

/** In place of threads, it has that many calls under way at once. */
export function ourLoad(fs: Hdfs): Load {
  const operations = {
    creates: async (path: string) => (await fs.create(path)).close(),
    stats: async (path: string) => assert(await fs.stat(path)),
  };
  return async ({ kind, folder, files, durationMs, threads }) => {
    const endMs = performance.now() + durationMs;
    let count = 0;
    const work = async () => {
      while (performance.now() < endMs) await operations[kind](`${folder}/${count++ % files}`);
    };
    await Promise.all(Array.from({ length: threads }, work));
    return count;
  };
}
