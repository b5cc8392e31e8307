import { posix } from 'node:path';
import type { Launch } from '../../../shared/host/host.ts';
import { encodeCredentials } from '../../../shared/yarn/credentials.ts';
import { type ApplicationFolders, discard } from '../folders.ts';
import type { Localized, Localizer } from '../localization/localizer.ts';
import type { NodeContext } from '../node-context.ts';
import { expandMarkers, inDependencyOrder, literal, type Variable } from './environment.ts';
import { type LaunchPlan, OWN_NAMES } from './plan.ts';

export type Owner = Readonly<{ user: string; folders: ApplicationFolders; localizer: Localizer }>;

/** Takes what the command does not redirect, such as the shell's own complaints. */
const SHELL_OUTPUT = 'prelaunch.err';

/** One container's place on disk: its working directory and its log folder. */
export class Workspace {
  readonly #workDir: string;
  readonly #logDir: string;
  #localized: Localized | undefined;

  constructor(
    private readonly node: NodeContext,
    private readonly owner: Owner,
    readonly containerId: string,
  ) {
    this.#workDir = `${owner.folders.local}/${containerId}`;
    this.#logDir = `${owner.folders.logs}/${containerId}`;
  }

  /** Puts in place all that the command expects. Once `abandoned`, it begins no more downloads. */
  async prepare(plan: LaunchPlan, abandoned: () => boolean): Promise<Launch> {
    const { disk } = this.node.host;
    await disk.makeDirectory(this.#logDir);
    await disk.makeDirectory(this.#inside(OWN_NAMES.temporary));
    await disk.writeFile(this.#inside(OWN_NAMES.tokens), encodeCredentials(plan.credentials));
    this.#localized = await this.owner.localizer.localize(plan.resources, abandoned);
    await this.#link(this.#localized.paths);

    const logDir = await this.#logDirForShell();
    const own = this.#ownVariables(this.#localized);
    const { confDir, adminVariables } = this.node.settings;
    const defaults: Variable[] = confDir ? [['HADOOP_CONF_DIR', literal(confDir)]] : [];
    const requested = [...defaults, ...adminVariables, ...plan.variables]
      .filter(([name]) => !own.has(name))
      .map(([name, value]): Variable => [name, expandMarkers(value, logDir)]);
    return {
      command: expandMarkers(plan.command, logDir),
      environment: [...own, ...inDependencyOrder(requested)],
      inherit: this.node.settings.inheritedVariables,
      workDir: this.#workDir,
      outputFile: `${this.#logDir}/${SHELL_OUTPUT}`,
    };
  }

  /** The end of each log that may say why the command failed. Never rejects. */
  async errorOutput(): Promise<string> {
    try {
      const logs = await this.node.host.disk.list(this.#logDir);
      const errorLogs = logs.filter((name) => name === SHELL_OUTPUT || /stderr/i.test(name));
      const tails = await Promise.all(errorLogs.map((name) => this.#tail(name)));
      return tails.filter((tail) => tail !== undefined).join('\n');
    } catch (err) {
      this.node.host.log.warn({ err, container: this.containerId }, 'could not read the logs');
      return '';
    }
  }

  /** Leaves the logs. Never rejects. */
  async clear(): Promise<void> {
    await discard(this.node.host, this.#workDir);
    this.#localized?.release();
  }

  #inside(name: string): string {
    return `${this.#workDir}/${name}`;
  }

  async #link(paths: ReadonlyMap<string, string>): Promise<void> {
    const { disk } = this.node.host;
    const links = new Map([...paths].filter(([name]) => !isWildcard(name)));
    const taken = new Set([
      ...Object.values(OWN_NAMES),
      ...[...links.keys()].map((name) => name.split('/')[0]),
    ]);
    for (const [name, folder] of paths) {
      if (!isWildcard(name)) continue;
      for (const entry of await disk.list(folder))
        if (!taken.has(entry)) links.set(entry, `${folder}/${entry}`);
    }
    for (const [name, target] of links) {
      if (name.includes('/')) await disk.makeDirectory(this.#inside(posix.dirname(name)));
      await disk.symlink(target, this.#inside(name));
    }
  }

  /** Commands use `<LOG_DIR>` unquoted, so a path with a space in it has to be reached through a link. */
  async #logDirForShell(): Promise<string> {
    if (/^[\w./@+-]+$/.test(this.#logDir)) return this.#logDir;
    await this.node.host.disk.symlink(this.#logDir, this.#inside(OWN_NAMES.logs));
    return OWN_NAMES.logs;
  }

  #ownVariables({ counters }: Localized): Map<string, string> {
    const { user, folders } = this.owner;
    const { host, port } = this.node.id();
    const literals = Object.entries({
      HADOOP_TOKEN_FILE_LOCATION: this.#inside(OWN_NAMES.tokens),
      CONTAINER_ID: this.containerId,
      NM_HOST: host,
      NM_PORT: port,
      NM_HTTP_PORT: this.node.httpPort(),
      LOCAL_DIRS: folders.local,
      LOCAL_USER_DIRS: `${folders.user}/`,
      LOG_DIRS: this.#logDir,
      USER: user,
      LOGNAME: user,
      HOME: this.node.settings.homeDir,
      PWD: this.#workDir,
      LOCALIZATION_COUNTERS: counters.join(','),
    });
    return new Map(literals.map(([name, value]) => [name, literal(String(value))])).set('JVM_PID', '$$');
  }

  async #tail(name: string): Promise<string | undefined> {
    const { disk } = this.node.host;
    const { stderrTailBytes } = this.node.settings;
    const path = `${this.#logDir}/${name}`;
    const entry = await disk.stat(path);
    if (!entry || entry.isDirectory || entry.sizeBytes === 0) return undefined;
    const file = await disk.open(path, 'read');
    const start = Math.max(0, entry.sizeBytes - stderrTailBytes);
    const tail = await file.read(start, stderrTailBytes).finally(() => file.close());
    return `Last ${stderrTailBytes} bytes of ${name} :\n${tail}`;
  }
}

/** Stands for every entry of a folder, each under its own name. */
function isWildcard(name: string): boolean {
  return posix.basename(name) === '*';
}
