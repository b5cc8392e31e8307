import { type ApplicationId, ExitStatus } from '../../shared/protocol/yarn/records.ts';
import type { Ownership } from '../../shared/yarn/access.ts';
import type { Container } from './container/container.ts';
import type { LaunchPlan } from './container/plan.ts';
import type { Owner } from './container/workspace.ts';
import type { ApplicationFolders } from './folders.ts';
import type { ResourceCache } from './localization/cache.ts';
import { Localizer } from './localization/localizer.ts';
import type { NodeContext } from './node-context.ts';

/** What an application has on this node, from its first container here until it is over everywhere. */
export class Application implements Owner {
  readonly localizer: Localizer;
  /** From the first launch context that has any. */
  acls: Ownership['acls'] = [];
  readonly #runs = new Map<Container, Promise<unknown>>();

  constructor(
    node: NodeContext,
    readonly id: ApplicationId,
    readonly user: string,
    readonly folders: ApplicationFolders,
    sharedCache: ResourceCache,
  ) {
    this.localizer = new Localizer(node, user, folders.local, sharedCache);
  }

  run(container: Container, plan: LaunchPlan): void {
    const run = container.run(plan).then(() => this.#runs.delete(container));
    this.#runs.set(container, run);
  }

  /** Kills what still runs. Resolves when nothing uses the application's folders any more. */
  async finish(): Promise<void> {
    for (const container of this.#runs.keys()) {
      container.stop({
        exitStatus: ExitStatus.killedAfterApplicationFinished,
        diagnostics: 'Container killed on application-finish event.',
      });
    }
    await Promise.all(this.#runs.values());
    this.localizer.close();
  }
}
