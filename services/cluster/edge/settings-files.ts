import { allocationFile } from '../../../shared/config/allocation-file.ts';
import { readHadoopFolder } from '../../../shared/config/edge/hadoop-folder.ts';
import { KeyedLock } from '../../../shared/util/keyed-lock.ts';
import { replacing, type SettingsSource, type Values } from '../settings.ts';
import type { Shape } from '../topology.ts';
import { withAllocationFile } from './allocation-file.ts';
import { writeConfDir } from './conf-dir.ts';
import type { ClusterFolder } from './folder.ts';
import { readOrigin } from './options.ts';
import { type ClusterSpec, overridden, withoutEmptyValues } from './spec.ts';

/** The files that a cluster was started with, or if there were none, the `conf` folder that it wrote itself. */
export class SettingsFiles implements SettingsSource {
  readonly #writes = new KeyedLock<ClusterFolder>();
  readonly #firstSpec: ClusterSpec;

  constructor(
    private readonly folder: ClusterFolder,
    private spec: ClusterSpec,
  ) {
    this.#firstSpec = spec;
  }

  async read(changes: Values): Promise<Values> {
    const { origin } = this.spec;
    const values = origin ? await readOrigin(origin) : await this.#readOwn();
    return withoutEmptyValues({ ...values, ...changes });
  }

  keep(keys: RegExp, running: Values, changes: Values): Promise<void> {
    const { origin, set } = this.spec;
    this.spec = {
      ...this.spec,
      set: replacing(set, keys, running),
      origin: origin && overridden(origin, changes),
    };
    return this.#writes.run(this.folder, async () => {
      await this.folder.writeSpec(this.spec);
      // Otherwise the folder is what was just read, and its files stay as the user wrote them.
      if (origin || Object.keys(changes).length > 0) await writeConfDir(this.folder.confDir, running);
    });
  }

  keepShape({ nodes, removed, placed }: Shape): Promise<void> {
    return this.#writes.run(this.folder, async () => {
      await this.folder.writeSpec({ ...this.spec, nodes, removed, placed });
      this.spec = { ...this.spec, nodes, removed, placed };
    });
  }

  /** Forgets all that was kept since the start. */
  restore(running: Values): Promise<void> {
    this.spec = this.#firstSpec;
    return this.#writes.run(this.folder, async () => {
      await this.folder.writeSpec(this.spec);
      await writeConfDir(this.folder.confDir, running);
    });
  }

  async #readOwn(): Promise<Values> {
    const { confDir } = this.folder;
    const values = await readHadoopFolder(confDir);
    // The folder's copy of a file that is named elsewhere must not hide that the original has gone.
    return withAllocationFile(values, allocationFile.key in values ? undefined : confDir);
  }
}
