// The logs of a finished application, from HDFS.

import type { Input } from '../../../../shared/formats/input.ts';
import type { FileStatus, HdfsClient } from '../../../../shared/hdfs/index.ts';
import { AccessControlException } from '../../../../shared/protocol/exceptions.ts';
import type { ApplicationId } from '../../../../shared/protocol/yarn/records.ts';
import { formatJavaTime } from '../../../../shared/util/local-time.ts';
import { footerOf, headerOf, type LogOrigin, rangeOf } from '../../../../shared/yarn/logs/excerpt.ts';
import {
  type AggregationSettings,
  foldersOf,
  nodeFileName,
  olderFoldersOf,
  UNFINISHED,
} from '../../../../shared/yarn/logs/layout.ts';
import { reasonOf } from '../../admin/tool.ts';
import type { Content } from '../../dfs/content.ts';
import { type ContainerLogs, type Log, type Selection, selects } from './source.ts';
import { readTFile } from './tfile-reader.ts';

/** Ends the items where the file turns out to be damaged, which is no reason to give up on the other files. */
type Tolerate = <T>(items: AsyncIterable<T>) => AsyncIterable<T>;

export class AggregatedLogs {
  /** A set, because the files are gone through more than once. */
  readonly problems = new Set<string>();

  constructor(
    private readonly hdfs: HdfsClient,
    private readonly settings: AggregationSettings,
    private readonly applicationId: ApplicationId,
  ) {}

  /** For an application that the ResourceManager has forgotten. */
  async findOwner(likeliest: string): Promise<string | undefined> {
    const { hdfs, settings } = this;
    const others = (await hdfs.exists(settings.root)) ? await hdfs.list(settings.root) : [];
    for (const owner of new Set([likeliest, ...others.map(({ name }) => name)])) {
      const folder = await this.#findFolder(owner).catch((error) => {
        if (!AccessControlException.is(error)) throw error;
      });
      if (folder) return owner;
    }
    return undefined;
  }

  /** One for each node. */
  async files(owner: string): Promise<FileStatus[]> {
    try {
      const folder = await this.#findFolder(owner);
      if (folder) return (await this.hdfs.list(folder)).filter(({ name }) => !name.endsWith(UNFINISHED));
      this.problems.add(`File ${this.#candidates(owner)[0]} does not exist.`);
      this.problems.add('Log aggregation has not completed or is not enabled.');
    } catch (error) {
      if (!AccessControlException.is(error)) throw error;
      this.problems.add(reasonOf(error));
    }
    return [];
  }

  async *containers(owner: string, selection: Selection): AsyncIterable<ContainerLogs> {
    for (const file of await this.files(owner)) {
      if (!file.name.includes(nodeFileName(selection.nodeId ?? ''))) continue;
      const tolerate = <T>(items: AsyncIterable<T>): AsyncIterable<T> => this.#tolerate(file, items);
      yield* tolerate(this.#containersIn(file, selection, tolerate));
    }
  }

  async *#containersIn(
    file: FileStatus,
    selection: Selection,
    tolerate: Tolerate,
  ): AsyncIterable<ContainerLogs> {
    const modified = formatJavaTime(file.modifiedMs);
    for await (const { key, value } of readTFile(await this.hdfs.open(file.path))) {
      const containerId = key.toString('utf8', 2);
      if (!containerId.startsWith('container_') || !selects(selection, containerId)) continue;
      const origin = { containerId, nodeId: file.name };
      yield { ...origin, logs: tolerate(logsOf(origin, modified, value, tolerate)) };
    }
  }

  async *#tolerate<T>({ path }: FileStatus, items: AsyncIterable<T>): AsyncIterable<T> {
    try {
      yield* items;
    } catch (error) {
      this.problems.add(`Skipping empty or corrupt file ${path}: ${reasonOf(error)}`);
    }
  }

  #candidates(owner: string): string[] {
    const where = [this.settings, owner, this.applicationId] as const;
    return [foldersOf(...where), ...olderFoldersOf(...where)].map((names) =>
      this.hdfs.resolve([this.settings.root, ...names].join('/')),
    );
  }

  async #findFolder(owner: string): Promise<string | undefined> {
    for (const folder of this.#candidates(owner)) if (await this.hdfs.exists(folder)) return folder;
    return undefined;
  }
}

async function* logsOf(
  origin: LogOrigin,
  modified: string,
  value: Input,
  tolerate: Tolerate,
): AsyncIterable<Log> {
  while (!(await value.isAtEnd())) {
    const file = { name: await readJavaText(value), sizeBytes: Number(await readJavaText(value)), modified };
    let position = 0;
    const upTo = async function* (end: number): Content {
      for await (const piece of value.pieces(end - position)) {
        position += piece.length;
        yield piece;
      }
    };
    yield {
      ...file,
      place: 'AGGREGATED',
      async *excerpt(wantedBytes) {
        const [start, end] = rangeOf(file.sizeBytes, wantedBytes);
        yield headerOf(origin, 'AGGREGATED', file);
        for await (const _ of tolerate(upTo(start)));
        yield* tolerate(upTo(end));
        yield Buffer.concat([Buffer.from('\n'), footerOf(file.name)]);
      },
    };
    for await (const _ of upTo(file.sizeBytes));
  }
}

/** As `DataInput.readUTF` has it: each half of a surrogate pair is encoded on its own, in three bytes. */
async function readJavaText(input: Input): Promise<string> {
  const bytes = await input.bytes((await input.bytes(2)).readUInt16BE());
  return bytes.toString('latin1').replace(/[\xc0-\xef][\x80-\xbf]+/g, (sequence) => {
    const [lead = 0, ...rest] = Buffer.from(sequence, 'latin1');
    return String.fromCharCode(rest.reduce((unit, byte) => (unit << 6) | (byte & 0x3f), lead & 0x1f));
  });
}
