import type { Command } from 'commander';
import { HdfsClient } from '../../../shared/hdfs/index.ts';
import { createRealHost } from '../../../shared/host/real/index.ts';
import { asError } from '../../../shared/util/errors.ts';
import { LOG_SUFFIX } from '../../engine/history/event-log.ts';
import { type History, readHistory, type Span } from '../../engine/history/history.ts';
import { engineSettings } from '../../engine/settings.ts';
import { resolveTarget } from '../target.ts';

export async function showHistory(applicationId: string | undefined, command: Command): Promise<void> {
  const { logDir = engineSettings.eventLogDir.fallback, json } = command.opts<{
    logDir?: string;
    json?: boolean;
  }>();
  const hdfs = new HdfsClient(createRealHost(), await resolveTarget(command));
  const histories = await readAll(hdfs, logDir, applicationId).finally(() => hdfs.close());
  if (json) for (const history of histories) console.log(JSON.stringify(history));
  else if (applicationId) console.log(histories.map(formatDetails).join('\n\n'));
  else console.log(formatOverview(histories));
}

/** An application has a log for each driver that it has had. One bad log does not hide the others. */
async function readAll(
  hdfs: HdfsClient,
  folder: string,
  applicationId: string | undefined,
): Promise<History[]> {
  const logs = ((await hdfs.exists(folder)) ? await hdfs.list(folder) : []).filter(({ name }) => {
    const owner = /^application_\d+_\d+/.exec(name)?.[0];
    return owner && name.endsWith(LOG_SUFFIX) && owner === (applicationId ?? owner);
  });
  if (logs.length === 0) {
    const what = applicationId ? `no event log of ${applicationId}` : 'no event logs';
    throw new Error(
      `${hdfs.resolve(folder)} has ${what}. Submit with --conf ${engineSettings.logsEvents.key}=true`,
    );
  }
  const histories: History[] = [];
  for (const { path } of logs) {
    try {
      const history = await readHistory(hdfs, path);
      if (history) histories.push(history);
    } catch (error) {
      console.error(`minidoop: ${asError(error).message}`);
      process.exitCode = 1;
    }
  }
  return histories;
}

function formatOverview(histories: readonly History[]): string {
  return formatTable(histories, {
    APPLICATION: ({ applicationId }) => applicationId,
    NAME: ({ name }) => name,
    USER: ({ user }) => user,
    STARTED: ({ startMs }) => new Date(startMs).toISOString(),
    TOOK: took,
    JOBS: ({ jobs }) => jobs.length,
    STATUS: ({ status }) => status,
  });
}

function formatDetails(history: History): string {
  const common = {
    NAME: ({ name }: { name: string }) => name,
    STATUS: ({ status }: Span) => status,
    TOOK: took,
  };
  return [
    formatOverview([history]),
    formatTable(history.jobs, { JOB: ({ id }) => id, ...common, FAILURE: ({ failure }) => failure ?? '' }),
    formatTable(history.stages, {
      STAGE: ({ id }) => id,
      ...common,
      TASKS: ({ tasks }) => tasks,
      FAILED: ({ failedTasks }) => failedTasks,
      'TASK TIME': ({ taskMs }) => seconds(taskMs),
      SLOWEST: ({ slowestTaskMs }) => seconds(slowestTaskMs),
    }),
    formatTable(history.executors, {
      EXECUTOR: ({ id }) => id,
      HOST: ({ host }) => host,
      TASKS: ({ tasks }) => tasks,
      END: ({ end }) => end ?? '',
    }),
    ...(history.failure ? [history.failure.replace(/[^\P{Cc}\n]/gu, ' ')] : []),
  ].join('\n\n');
}

/** A cell shows its text up to the first line break or other control character. */
function formatTable<Row>(
  rows: readonly Row[],
  columns: Record<string, (row: Row) => string | number>,
): string {
  const padded = Object.entries(columns).map(([heading, cellOf]) => {
    const cells = [heading, ...rows.map((row) => String(cellOf(row)).replace(/\p{Cc}.*/su, ''))];
    const width = cells.reduce((widest, cell) => Math.max(widest, cell.length), 0);
    return cells.map((cell) => cell.padEnd(width));
  });
  const line = (index: number): string =>
    padded
      .map((cells) => cells[index])
      .join('  ')
      .trimEnd();
  return Array.from({ length: rows.length + 1 }, (_, index) => line(index)).join('\n');
}

function took({ startMs, endMs }: Span): string {
  return seconds(endMs - startMs);
}

function seconds(ms: number): string {
  return `${(ms / 1000).toFixed(2)} s`;
}
