import type { ServerResponse } from 'node:http';
import type { Clock } from '../../../../shared/host/host.ts';
import type { Cluster } from '../../cluster.ts';
import { summariesOf } from '../../summaries.ts';
import type { ClusterStatus } from '../status.ts';

/** What the admin API works on. */
export type Administered = Readonly<{
  cluster: Cluster;
  clock: Clock;
  status(): ClusterStatus;
  reset(): Promise<void>;
  stop(): Promise<void>;
}>;

export async function sendOverview(
  { cluster, status }: Administered,
  response: ServerResponse,
): Promise<void> {
  const { hdfs = null, yarn = null } = await summariesOf(cluster);
  sendJson(response, 200, { ...status(), nameNode: hdfs, resourceManager: yarn });
}

export function shutDown({ status, stop }: Administered, response: ServerResponse): void {
  // Stopping closes this very connection, so it waits for the reply to leave.
  response.once('close', stop);
  sendJson(response, 202, { pid: status().pid });
}

function sendJson(response: ServerResponse, statusCode: number, body: object): void {
  response.statusCode = statusCode;
  response.setHeader('content-type', 'application/json; charset=utf-8').end(JSON.stringify(body));
}
