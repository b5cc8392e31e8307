// Where aggregated logs are in HDFS: in a folder for each application, a file for each node.
import { type Settings, setting } from '../../config/configuration.ts';
import { flag, text } from '../../config/values.ts';
import type { ApplicationId } from '../../protocol/yarn/records.ts';
import { formatApplicationId } from '../ids.ts';

export const aggregationSettings = {
  enabled: setting('yarn.log-aggregation-enable', flag, 'true'),
  root: setting('yarn.nodemanager.remote-app-log-dir', text, '/tmp/logs'),
  suffix: setting('yarn.nodemanager.remote-app-log-dir-suffix', text, 'logs'),
} as const;
export type AggregationSettings = Settings<typeof aggregationSettings>;

/** Ends the name of a node's file until it is complete. */
export const UNFINISHED = '.tmp';
const BUCKETS = 10_000;

/** The folders below the root, from the owner's to the application's. */
export function foldersOf({ suffix }: AggregationSettings, owner: string, id: ApplicationId): string[] {
  const bucket = String(id.id % BUCKETS).padStart(4, '0');
  return [ownerFolder(owner), `bucket-${suffix}-tfile`, bucket, formatApplicationId(id)];
}

/** Where Hadoop put them before 3.3. */
export function olderFoldersOf(
  { suffix }: AggregationSettings,
  owner: string,
  id: ApplicationId,
): string[][] {
  return [`${suffix}-tfile`, suffix].map((folder) => [ownerFolder(owner), folder, formatApplicationId(id)]);
}

/** HDFS allows no colon in a name. */
export function nodeFileName(nodeId: string): string {
  return nodeId.replaceAll(':', '_');
}

/** With simple authentication a user's name is any text, `../..` included. */
function ownerFolder(owner: string): string {
  return owner.replace(/[/:]/g, encodeURIComponent).replace(/^\./, '%2E');
}
