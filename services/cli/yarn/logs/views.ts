// What `yarn logs` can show of the containers that it found. Each tells whether there was anything.
import { mkdir, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { exceptionClass } from '../../../../shared/protocol/exceptions.ts';
import { titleOf } from '../../../../shared/yarn/logs/excerpt.ts';
import { nodeFileName } from '../../../../shared/yarn/logs/layout.ts';
import type { Content } from '../../dfs/content.ts';
import type { Output } from '../../dfs/output.ts';
import { formatRow } from '../format.ts';
import type { Request } from './request.ts';
import type { ContainerLogs, LogSource } from './source.ts';

export type View = (output: Output, source: LogSource, request: Request) => Promise<boolean>;

const RuntimeException = exceptionClass('java.lang.RuntimeException');
const LOG_COLUMNS = { LogFile: 30, LogLength: 30, LastModificationTime: 30, LogAggregationType: 30 };

export const listContainers: View = async (output, source) => {
  let found = false;
  for await (const container of source()) {
    found = true;
    output.print(titleOf(container));
  }
  return found;
};

export const listLogs: View = async (output, source) => {
  let found = false;
  for await (const container of source()) {
    found = true;
    const title = titleOf(container);
    const rule = '='.repeat(title.length);
    for (const line of [title, rule, formatRow(LOG_COLUMNS), rule + rule]) output.print(line);
    for await (const { name, sizeBytes, modified, place } of container.logs) {
      output.print(formatRow(LOG_COLUMNS, [name, sizeBytes, modified, place]));
    }
  }
  return found;
};

export const printLogs: View = async (output, source, request) => {
  const { outDir, wants, wantedBytes } = request;
  if (request.limitMb >= 0) await checkLimit(source, request);
  let found = false;
  const excerpts = async function* ({ logs }: ContainerLogs): Content {
    for await (const log of logs) {
      if (!wants(log.name)) continue;
      found = true;
      yield* log.excerpt(wantedBytes);
    }
  };
  for await (const container of source()) {
    if (outDir === undefined) await output.writeAll(excerpts(container));
    else await save(outDir, container, excerpts(container));
  }
  return found;
};

async function checkLimit(source: LogSource, { wants, wantedBytes, limitMb }: Request): Promise<void> {
  let leftBytes = limitMb * 2 ** 20;
  for await (const { logs } of source()) {
    for await (const { name, sizeBytes } of logs) {
      if (wants(name)) leftBytes -= Math.min(sizeBytes, Math.abs(wantedBytes));
      if (leftBytes >= 0) continue;
      throw RuntimeException(
        `The total log size is too large.The log size limit is ${limitMb}MB. Please specify a proper value ` +
          '--size option or if you really want to fetch all, please specify -1 for --size_limit_mb option.',
      );
    }
  }
}

async function save(outDir: string, { nodeId, containerId }: ContainerLogs, content: Content): Promise<void> {
  const folder = join(outDir, basename(nodeFileName(nodeId)));
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, basename(containerId)), content);
}
