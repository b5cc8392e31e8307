import { IOException } from '../../../shared/protocol/exceptions.ts';
import { asError } from '../../../shared/util/errors.ts';
import { formatUrl } from '../../../shared/yarn/launch.ts';
import type { NodeContext } from '../node-context.ts';
import { type Lease, ResourceCache } from './cache.ts';
import { download, type RemoteResource } from './download.ts';
import { Sources } from './sources.ts';

export type Localized = Readonly<{
  /** Where each resource's copy is, by the resource's name. */
  paths: ReadonlyMap<string, string>;
  /** Bytes downloaded, bytes found in the cache, the same two in files, and milliseconds taken. */
  counters: readonly number[];
  release(): void;
}>;

/** Brings one application's resources to this node, reading them as its user. */
export class Localizer {
  readonly #ownCache: ResourceCache;
  readonly #sources: Sources;

  /** `sharedCache` outlives the application, and holds what is `PUBLIC` or `PRIVATE`. */
  constructor(
    private readonly node: NodeContext,
    private readonly user: string,
    applicationDir: string,
    private readonly sharedCache: ResourceCache,
  ) {
    this.#ownCache = new ResourceCache(node.host, `${applicationDir}/filecache`);
    this.#sources = new Sources(node.host, node.config, user);
  }

  /** Settles only when none of its downloads is under way, so that the caller may then remove folders. */
  async localize(
    resources: ReadonlyMap<string, RemoteResource>,
    abandoned: () => boolean,
  ): Promise<Localized> {
    const { clock } = this.node.host;
    const startedMs = clock.monotonicMs();
    const leases = new Map<string, Lease>();
    const failures: Error[] = [];
    const waiting = resources.entries();
    const work = async (): Promise<void> => {
      for (const [name, resource] of waiting) {
        if (failures.length > 0 || abandoned()) return;
        try {
          leases.set(name, await this.#acquire(resource));
        } catch (error) {
          failures.push(IOException(`Could not localize ${name}: ${asError(error).message}`));
        }
      }
    };
    await Promise.all(Array.from({ length: this.node.settings.downloadsPerContainer }, work));

    const release = (): void => {
      for (const lease of leases.values()) lease.release();
    };
    if (failures.length > 0) {
      release();
      throw failures[0];
    }
    return {
      paths: new Map([...leases].map(([name, { path }]) => [name, path])),
      counters: [...tally([...leases.values()]), Math.round(clock.monotonicMs() - startedMs)],
      release,
    };
  }

  close(): void {
    this.#sources.close();
  }

  #acquire(resource: RemoteResource): Promise<Lease> {
    const { url, timestampMs, type, pattern, visibility } = resource;
    const cache = visibility === 'APPLICATION' ? this.#ownCache : this.sharedCache;
    const key = JSON.stringify([
      formatUrl(url),
      timestampMs,
      type,
      pattern?.source,
      visibility === 'PUBLIC' ? null : this.user,
    ]);
    return cache.acquire(key, (folder) =>
      download(this.node.host.disk, this.#sources.of(url), resource, folder),
    );
  }
}

function tally(leases: readonly Lease[]): number[] {
  const groups = [leases.filter(({ wasCached }) => !wasCached), leases.filter(({ wasCached }) => wasCached)];
  return [
    ...groups.map((group) => group.reduce((sum, { downloadedBytes }) => sum + downloadedBytes, 0)),
    ...groups.map((group) => group.length),
  ];
}
