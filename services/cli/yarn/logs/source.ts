import { attemptOf, formatAttemptId, parseContainerId } from '../../../../shared/yarn/ids.ts';
import type { LogFile, LogOrigin } from '../../../../shared/yarn/logs/excerpt.ts';
import type { Content } from '../../dfs/content.ts';

export type Log = LogFile &
  Readonly<{
    place: string;
    /** With its header and footer. It can be read only until the next log is asked for. */
    excerpt(wantedBytes: number): Content;
  }>;

export type ContainerLogs = LogOrigin & Readonly<{ logs: Iterable<Log> | AsyncIterable<Log> }>;

export type Selection = Readonly<{
  /** All, without it. */
  containerIds?: readonly string[];
  attemptId?: string;
  nodeId?: string;
}>;

/** Each call goes through the selected containers afresh. */
export type LogSource = () => AsyncIterable<ContainerLogs>;

export function selects({ containerIds, attemptId }: Selection, containerId: string): boolean {
  if (containerIds) return containerIds.includes(containerId);
  return attemptId === undefined || formatAttemptId(attemptOf(parseContainerId(containerId))) === attemptId;
}
