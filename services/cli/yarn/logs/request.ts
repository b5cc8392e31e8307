// The command line of `yarn logs`.
import { statSync } from 'node:fs';
import type { ApplicationId } from '../../../../shared/protocol/yarn/records.ts';
import { partialMatch } from '../../../../shared/util/java-pattern.ts';
import {
  applicationOf,
  attemptOf,
  formatApplicationId,
  formatAttemptId,
  formatContainerId,
  parseApplicationId,
  parseAttemptId,
  parseContainerId,
} from '../../../../shared/yarn/ids.ts';
import { reasonOf } from '../../admin/tool.ts';
import { type Given, type Option, parseInteger } from '../arguments.ts';
import type { Selection } from './source.ts';

export const OPTIONS = new Map<string, Option>(
  Object.entries({
    applicationId: { value: 'Application ID', help: 'The application whose logs to print.' },
    applicationAttemptId: { value: 'Attempt ID', help: "Only this attempt's containers." },
    containerId: { value: 'Container ID', help: 'Only this container.' },
    am: {
      value: 'AM Containers',
      list: true,
      help: 'Only these ApplicationMasters: 1,2 or ALL; -1 is the latest.',
    },
    nodeAddress: { value: 'Node Address', help: 'Only containers on this HOST:PORT.' },
    appOwner: { value: 'Application Owner', help: 'Whose application it was, if that cannot be found out.' },
    log_files: { value: 'Log File Name', list: true, help: 'Only the logs with these names.' },
    logFiles: { value: 'Log File Name', list: true, help: 'The older name of -log_files.' },
    log_files_pattern: { value: 'Log File Pattern', list: true, help: 'Only the logs whose names match.' },
    size: { value: 'size', help: 'The first so many bytes of each log, or the last if negative.' },
    size_limit_mb: {
      value: 'Size Limit',
      help: 'Refuse to fetch more than this: 10240, or -1 for no limit.',
    },
    out: { value: 'Local Directory', help: 'Write to NODE/CONTAINER in this folder.' },
    list_nodes: { help: 'List the nodes that have aggregated their logs.' },
    show_application_log_info: { help: 'List the containers.' },
    show_container_log_info: { help: "List each container's logs, with their sizes." },
    client_max_retries: {
      value: 'Max Retries',
      help: 'Intervals to wait for aggregation: 30, or -1 for ever.',
    },
    client_retry_interval_ms: { value: 'Retry Interval', help: 'The length of each: 1000.' },
    help: { help: 'Displays help for all commands.' },
  }),
);

/** Ends the command with this message, and Hadoop's exit code for a failure. */
export class Refusal extends Error {}

export type Request = Readonly<{
  applicationId: ApplicationId;
  selection: Selection;
  owner: string | undefined;
  /** Attempts, counted from 1. The latest is -1. */
  masters: 'ALL' | readonly number[] | undefined;
  /** The names or patterns, as given. */
  wantedLogs: readonly string[];
  wants(logName: string): boolean;
  wantedBytes: number;
  limitMb: number;
  outDir: string | undefined;
  patienceMs: number;
}>;

export function requestOf(given: Given): Request {
  const text = (name: string): string | undefined => given.one(name) || undefined;
  const number = (name: string, fallback: number): number =>
    given.has(name) ? parseInteger(given.one(name), 2 ** 63) : fallback;
  const { applicationId, ...ids } = idsOf(given);
  if (given.has('show_application_log_info') && given.has('show_container_log_info')) {
    throw new Refusal(
      'Invalid options. Can only accept one of show_application_log_info/show_container_log_info.',
    );
  }
  const outDir = text('out');
  if (outDir && statSync(outDir, { throwIfNoEntry: false })?.isFile()) {
    throw new Refusal('Invalid value for -out option. Please provide a directory.');
  }
  const retries = number('client_max_retries', 30);
  return {
    applicationId,
    selection: { ...ids, nodeId: text('nodeAddress') },
    owner: text('appOwner'),
    masters: given.has('am') ? mastersOf(given.list('am')) : undefined,
    ...logFilterOf(given),
    wantedBytes: number('size', Number.MAX_SAFE_INTEGER),
    limitMb: number('size_limit_mb', 10_240),
    outDir,
    patienceMs: retries < 0 ? Number.POSITIVE_INFINITY : retries * number('client_retry_interval_ms', 1000),
  };
}

/** Each id implies those that it is part of, and they must agree. */
function idsOf(given: Given): Selection & Pick<Request, 'applicationId'> {
  const parsed = <Id>(option: string, kind: string, parse: (text: string) => Id): Id | undefined => {
    try {
      return given.has(option) ? parse(given.one(option)) : undefined;
    } catch {
      throw new Refusal(`Invalid ${kind} specified`);
    }
  };
  const application = parsed('applicationId', 'ApplicationId', parseApplicationId);
  const attempt = parsed('applicationAttemptId', 'AppAttemptId', parseAttemptId);
  const container = parsed('containerId', 'ContainerId', parseContainerId);
  const part = attempt ?? container;
  const applicationId = application ?? (part && applicationOf(part));
  if (!applicationId) {
    throw new Refusal(
      'None of applicationId, appAttemptId and containerId is available,  one of them must be specified.',
    );
  }

  const name = formatApplicationId(applicationId);
  const attemptId = attempt && formatAttemptId(attempt);
  const containerId = container && formatContainerId(container);
  if (part && formatApplicationId(applicationOf(part)) !== name) {
    const stranger = attemptId ? `AppAttempt:${attemptId}` : `container:${containerId}`;
    throw new Refusal(`The Application:${name} does not have the ${stranger}`);
  }
  if (attempt && container && formatAttemptId(attemptOf(container)) !== attemptId) {
    throw new Refusal(`The AppAttempt:${attemptId} does not have the container:${containerId}`);
  }
  return { applicationId, attemptId, containerIds: containerId ? [containerId] : undefined };
}

function mastersOf(words: readonly string[]): Request['masters'] {
  if (words.some((word) => word.toUpperCase() === 'ALL')) return 'ALL';
  if (words.every((word) => /^(-1|0*[1-9]\d*)$/.test(word))) return words.map(Number);
  throw new Refusal(
    "Invalid input for option -am. Valid inputs are 'ALL', -1 and any other integer which is larger than 0.",
  );
}

function logFilterOf(given: Given): Pick<Request, 'wantedLogs' | 'wants'> {
  const names = given.list(given.has('log_files') ? 'log_files' : 'logFiles');
  const patterns = given.list('log_files_pattern');
  if (names.length > 0 && patterns.length > 0) {
    throw new Refusal('Invalid options. Can only accept one of log_files/log_files_pattern.');
  }
  if (patterns.length > 0) {
    const matchers = patterns.map(matcherOf);
    return { wantedLogs: patterns, wants: (name) => matchers.some((matcher) => matcher.test(name)) };
  }
  const wantsAll = names.length === 0 || names.includes('ALL') || names.includes('*');
  return { wantedLogs: wantsAll ? ['ALL'] : names, wants: (name) => wantsAll || names.includes(name) };
}

function matcherOf(pattern: string): RegExp {
  try {
    return partialMatch(pattern);
  } catch (error) {
    throw new Refusal(`Invalid value for -log_files_pattern option. ${reasonOf(error)}`);
  }
}
