// The steps that work on HDFS. Each keeps the model in step with what the cluster has promised.
import { posix } from 'node:path';
import type { FileWriter } from '../../../shared/hdfs/index.ts';
import { FileNotFoundException } from '../../../shared/protocol/exceptions.ts';
import { forEachConcurrently } from '../../../shared/util/concurrently.ts';
import { type Model, ModelFile } from './model.ts';
import type { Actions } from './scenario.ts';
import type { Task } from './task.ts';
import { nodeOn, type Testbed, Violation, withClient } from './testbed.ts';

const EMPTY = Buffer.alloc(0);

export class Files {
  constructor(
    private readonly testbed: Testbed,
    private readonly model: Model,
  ) {}

  write(args: Actions['write'], task: Task): Promise<void> {
    const { path, replication, user } = args;
    return withClient(this.testbed, user, async (fs) => {
      const file = this.model.at(path) ?? new ModelFile();
      // A create whose reply is lost has still emptied the file.
      file.mayHold({ bytes: EMPTY, promisedBytes: 0 });
      const writer = await fs.create(path, { replication });
      this.model.add(path, file);
      await this.#fill(writer, file, EMPTY, args, task);
    });
  }

  append(args: Actions['append'], task: Task): Promise<void> {
    const { path, user } = args;
    return withClient(this.testbed, user, async (fs) => {
      const writer = await fs.append(path);
      const file = this.model.at(path);
      if (!file?.latest) throw new Violation(`${path} exists, though the scenario has no such file`);
      const { bytes, promisedBytes } = file.latest;
      // Only the cluster can tell how much of a failed write has stayed.
      const isKnown = promisedBytes > 0 && promisedBytes === bytes.length;
      const start = isKnown ? bytes : await file.check(path, () => fs.readFile(path));
      await this.#fill(writer, file, start, args, task);
    });
  }

  /** Of a folder, reads every file that the scenario has in it. */
  read({ path, user }: Actions['read']): Promise<void> {
    return withClient(this.testbed, user, async (fs) => {
      if (this.model.under(path).length === 0) await fs.open(path);
      for (const [name, file] of this.model.written(path)) await file.check(name, () => fs.readFile(name));
    });
  }

  async rename({ from, to, user }: Actions['rename']): Promise<void> {
    await withClient(this.testbed, user, (fs) => fs.rename(from, to));
    this.model.rename(from, to);
  }

  async delete({ path, user }: Actions['delete']): Promise<void> {
    const existed = await withClient(this.testbed, user, (fs) => fs.delete(path, { recursive: true }));
    if (!existed) throw FileNotFoundException(`Nothing was deleted at ${path}`);
    this.model.delete(path);
  }

  flood({ call, path, calls, atOnce, user }: Actions['flood']): Promise<void> {
    const paths = Array.from({ length: calls }, (_, index) => posix.join(path, String(index)));
    return withClient(this.testbed, user, async (fs) => {
      await forEachConcurrently(paths, atOnce, (each) =>
        call === 'mkdirs' ? fs.mkdirs(each) : fs.stat(each),
      );
      if (call !== 'mkdirs') return;
      const present = new Set((await fs.list(path)).map((entry) => entry.path));
      const lost = paths.find((each) => !present.has(each));
      if (lost) throw new Violation(`${lost} is missing, though its mkdirs was acknowledged`);
    });
  }

  async #fill(
    writer: FileWriter,
    file: ModelFile,
    start: Buffer,
    { size = 0, hold, writerDies }: Actions['append'],
    task: Task,
  ): Promise<void> {
    const bytes = Buffer.concat([start, this.model.freshBytes(size)]);
    const middle = start.length + (hold ? Math.ceil(size / 2) : 0);
    file.holds({ bytes, promisedBytes: start.length });
    if (hold) {
      await writer.write(bytes.subarray(start.length, middle));
      await writer.hflush();
      file.holds({ bytes, promisedBytes: middle });
      const nodes = writer.pipeline().map((host) => nodeOn(this.testbed, host, 'datanode'));
      await task.hold(Object.fromEntries(nodes.map((node, index) => [`pipeline${index + 1}`, node])));
    }
    await writer.write(bytes.subarray(middle));
    await (writerDies ? writer.hflush() : writer.close());
    file.holds({ bytes, promisedBytes: bytes.length });
  }
}
