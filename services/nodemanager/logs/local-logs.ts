import { formatAddress } from '../../../shared/host/address.ts';
import { chunksOf } from '../../../shared/host/disk-chunks.ts';
import type { Disk } from '../../../shared/host/host.ts';
import type { ContainerId } from '../../../shared/protocol/yarn/records.ts';
import { formatJavaTime } from '../../../shared/util/local-time.ts';
import type { ApplicationAccess } from '../../../shared/yarn/access.ts';
import { applicationOf, formatApplicationId, formatContainerId } from '../../../shared/yarn/ids.ts';
import { footerOf, headerOf, type LogOrigin, rangeOf } from '../../../shared/yarn/logs/excerpt.ts';
import type { ContainerManager } from '../container-manager.ts';
import type { Folders } from '../folders.ts';
import type { NodeContext } from '../node-context.ts';

export type LocalLog = Readonly<{ name: string; path: string; sizeBytes: number; modifiedMs: number }>;

/** The files right in a container's log folder. Undefined if there is no such folder. */
export async function logsIn(disk: Disk, folder: string): Promise<LocalLog[] | undefined> {
  if (!(await disk.stat(folder))?.isDirectory) return undefined;
  const logs: LocalLog[] = [];
  for (const name of await disk.list(folder)) {
    const path = `${folder}/${name}`;
    // A link that leads in a circle is no reason to lose the other logs.
    const entry = await disk.stat(path).catch(() => undefined);
    if (!entry || entry.isDirectory) continue;
    logs.push({ name, path, sizeBytes: entry.sizeBytes, modifiedMs: entry.modifiedMs });
  }
  return logs;
}

/** The logs that are still on this node, for those who ask while an application runs. */
export class LocalLogs {
  constructor(
    private readonly node: NodeContext,
    private readonly folders: Folders,
    private readonly containers: ContainerManager,
    private readonly access: ApplicationAccess,
  ) {}

  get anonymousUser(): string {
    return this.node.settings.anonymousUser;
  }

  mayView(user: string, id: ContainerId): boolean {
    return this.access.grants(user, 'APPACCESS_VIEW_APP', this.containers.findApplication(applicationOf(id)));
  }

  list(id: ContainerId): Promise<LocalLog[] | undefined> {
    const applicationLogs = this.folders.logsOf(formatApplicationId(applicationOf(id)));
    return logsIn(this.node.host.disk, `${applicationLogs}/${formatContainerId(id)}`);
  }

  originOf(id: ContainerId): LogOrigin {
    return { containerId: formatContainerId(id), nodeId: formatAddress(this.node.id()) };
  }

  async *excerpt(id: ContainerId, log: LocalLog, wantedBytes: number): AsyncIterable<Buffer> {
    const origin = this.originOf(id);
    const caveat = `This log file belongs to a running container (${origin.containerId}) and so may not be complete.`;
    const isRunning = this.containers.find(id)?.hasEnded === false;
    const footer = footerOf(log.name, isRunning ? `.${caveat}` : '.');
    yield headerOf(origin, 'LOCAL', { ...log, modified: formatJavaTime(log.modifiedMs) });
    yield* chunksOf(this.node.host.disk, log.path, ...rangeOf(log.sizeBytes, wantedBytes));
    yield footer;
  }
}
