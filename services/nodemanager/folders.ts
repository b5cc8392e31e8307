import type { Host } from '../../shared/host/host.ts';

export type ApplicationFolders = Readonly<{
  user: string;
  /** Holds the working directories, and whatever containers leave for each other. */
  local: string;
  logs: string;
}>;

export type Unfinished = Readonly<{ name: string; user: string }>;

/** A node's folders, laid out as Hadoop's are, since applications rely on that. */
export class Folders {
  readonly #local: string;
  readonly #logs: string;

  constructor(
    private readonly host: Host,
    dataDir: string,
    private readonly retainLogsMs: number,
  ) {
    this.#local = `${dataDir}/local`;
    this.#logs = `${dataDir}/logs`;
  }

  get sharedCache(): string {
    return `${this.#local}/filecache`;
  }

  ofApplication(applicationId: string, userName: string): ApplicationFolders {
    const user = `${this.#local}/usercache/${folderName(userName)}`;
    return { user, local: `${user}/appcache/${applicationId}`, logs: this.logsOf(applicationId) };
  }

  logsOf(applicationId: string): string {
    return `${this.#logs}/${applicationId}`;
  }

  /** The applications that the last run did not see to their end. */
  async unfinished(): Promise<Unfinished[]> {
    const { disk } = this.host;
    const list = async (path: string): Promise<string[]> =>
      (await disk.stat(path))?.isDirectory ? disk.list(path) : [];
    const found: Unfinished[] = [];
    for (const folder of await list(`${this.#local}/usercache`)) {
      for (const name of await list(`${this.#local}/usercache/${folder}/appcache`)) {
        if (/^application_\d+_\d+$/.test(name)) found.push({ name, user: decodeURIComponent(folder) });
      }
    }
    return found;
  }

  /** The last run's containers died with it, so only their logs are of any use. Those of `kept` don't expire yet. */
  async clearLastRun(kept: readonly Unfinished[]): Promise<void> {
    const { disk, clock } = this.host;
    await Promise.all([disk.remove(this.#local), disk.makeDirectory(this.#logs)]);
    const expiring = new Set(await disk.list(this.#logs));
    for (const { name, user } of kept) {
      expiring.delete(name);
      // This alone tells the next run whose logs they are.
      await disk.makeDirectory(this.ofApplication(name, user).local);
    }
    for (const name of expiring) {
      const logs = this.logsOf(name);
      const entry = await disk.stat(logs);
      if (entry) this.#expireLogs(logs, entry.modifiedMs + this.retainLogsMs - clock.wallMs());
    }
  }

  async clearApplication({ local, logs }: ApplicationFolders, logsAreInHdfs: boolean): Promise<void> {
    if (logsAreInHdfs) await discard(this.host, logs);
    else this.#expireLogs(logs, this.retainLogsMs);
    await discard(this.host, local);
  }

  #expireLogs(logs: string, delayMs: number): void {
    this.host.clock.after(Math.max(0, delayMs), () => void discard(this.host, logs));
  }
}

/** Never rejects: what can't be removed costs only space. */
export async function discard({ disk, log }: Host, path: string): Promise<void> {
  await disk.remove(path).catch((err) => log.warn({ err, path }, 'could not remove'));
}

/** With simple authentication a user's name is any text, `../..` included. */
function folderName(userName: string): string {
  return encodeURIComponent(userName).replace(/^\./, '%2E');
}
