import type { Host } from '../../shared/host/host.ts';

export type ApplicationFolders = Readonly<{
  user: string;
  /** Holds the working directories, and whatever containers leave for each other. */
  local: string;
  logs: string;
}>;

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
    return { user, local: `${user}/appcache/${applicationId}`, logs: `${this.#logs}/${applicationId}` };
  }

  /** The last run's containers died with it, so only their logs are of any use. */
  async clearLastRun(): Promise<void> {
    const { disk, clock } = this.host;
    await Promise.all([disk.remove(this.#local), disk.makeDirectory(this.#logs)]);
    for (const name of await disk.list(this.#logs)) {
      const logs = `${this.#logs}/${name}`;
      const entry = await disk.stat(logs);
      if (entry) this.#expireLogs(logs, entry.modifiedMs + this.retainLogsMs - clock.wallMs());
    }
  }

  async clearApplication({ local, logs }: ApplicationFolders): Promise<void> {
    await discard(this.host, local);
    this.#expireLogs(logs, this.retainLogsMs);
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
