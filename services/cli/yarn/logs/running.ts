// The logs of a running application, from its NodeManagers' web services.
import { z } from 'zod';
import { formatAddress } from '../../../../shared/host/address.ts';
import { IOException } from '../../../../shared/protocol/exceptions.ts';
import { present } from '../../../../shared/protocol/yarn/exceptions.ts';
import type { ApplicationId } from '../../../../shared/protocol/yarn/records.ts';
import { asError } from '../../../../shared/util/errors.ts';
import { formatContainerId, type YarnClient } from '../../../../shared/yarn/index.ts';
import { reasonOf } from '../../admin/tool.ts';
import { type ContainerLogs, type Log, type Selection, selects } from './source.ts';

type Node = Readonly<{ nodeId: string; httpAddress: string }>;

const NOT_FOUND = 404;

/** Hadoop writes a list of one as that one, and leaves an empty list out. */
const listOf = <Item extends z.ZodType>(item: Item) =>
  z.preprocess((value) => [value ?? []].flat(), z.array(item));
const FileInfo = z.object({
  fileName: z.string(),
  fileSize: z.coerce.number(),
  lastModifiedTime: z.string(),
});
const Listing = z.object({
  containerLogsInfo: listOf(z.object({ logAggregationType: z.string(), containerLogInfo: listOf(FileInfo) })),
});
const WrappedListing = z.object({ containerLogsInfoes: Listing }).transform((all) => all.containerLogsInfoes);

export class RunningLogs {
  readonly problems = new Set<string>();

  constructor(
    private readonly yarn: YarnClient,
    private readonly applicationId: ApplicationId,
    private readonly user: string,
  ) {}

  async *containers(selection: Selection): AsyncIterable<ContainerLogs> {
    const live = await this.#liveContainers();
    for (const containerId of selection.containerIds ?? [...live.keys()].sort()) {
      if (!selects(selection, containerId)) continue;
      // The ResourceManager forgets where a container ran as soon as it ends, but the node keeps its logs.
      const known = live.get(containerId);
      for (const { nodeId, httpAddress } of known ? [known] : await this.#allNodes()) {
        if ((selection.nodeId ?? nodeId) !== nodeId) continue;
        const url = `http://${httpAddress.replace('http://', '')}/ws/v1/node/containers/${containerId}/logs`;
        const logs = await listLogs(url, this.user).catch((error) => void this.problems.add(reasonOf(error)));
        if (!logs) continue;
        yield { containerId, nodeId, logs };
        break;
      }
    }
  }

  async #liveContainers(): Promise<Map<string, Node>> {
    const live = new Map<string, Node>();
    for (const { attemptId } of await this.yarn.attempts(this.applicationId)) {
      for (const report of await this.yarn.containers(present(attemptId, 'an attempt id'))) {
        live.set(formatContainerId(present(report.containerId, 'a container id')), {
          nodeId: formatAddress(present(report.nodeId, 'a node id')),
          httpAddress: report.nodeHttpAddress ?? '',
        });
      }
    }
    return live;
  }

  async #allNodes(): Promise<Node[]> {
    return (await this.yarn.nodes(['NS_RUNNING', 'NS_DECOMMISSIONING'])).map(({ nodeId, httpAddress }) => ({
      nodeId: formatAddress(present(nodeId, 'a node id')),
      httpAddress,
    }));
  }
}

/** Undefined if the node does not know the container. */
async function listLogs(url: string, user: string): Promise<Log[] | undefined> {
  const asUser = new URLSearchParams({ 'user.name': user });
  const response = await get(`${url}?${asUser}`, 'application/json');
  if (!response) return undefined;
  const { containerLogsInfo } = WrappedListing.or(Listing).parse(await response.json());
  return containerLogsInfo.flatMap(({ logAggregationType: place, containerLogInfo }) =>
    containerLogInfo.map(({ fileName: name, fileSize: sizeBytes, lastModifiedTime: modified }) => ({
      name,
      sizeBytes,
      modified,
      place,
      async *excerpt(wantedBytes: number) {
        const log = await get(
          `${url}/${encodeURIComponent(name)}?size=${wantedBytes}&${asUser}`,
          'text/plain',
        );
        if (!log?.body)
          throw IOException(`Can not get any logs for the log file: ${name}. It has left its node.`);
        for await (const bytes of log.body) yield Buffer.from(bytes);
        yield Buffer.from('\n');
      },
    })),
  );
}

async function get(url: string, accept: string): Promise<Response | undefined> {
  const response = await fetch(url, { headers: { accept } }).catch((error) => {
    throw IOException(`Could not fetch ${url}: ${reasonOf(asError(error).cause ?? error)}`);
  });
  if (response.ok) return response;
  const reason = await response.text();
  if (response.status === NOT_FOUND) return undefined;
  throw IOException(`${url} answered ${response.status}: ${reason}`);
}
