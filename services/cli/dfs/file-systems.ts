import type { Configuration } from '../../../shared/config/configuration.ts';
import { HdfsClient } from '../../../shared/hdfs/index.ts';
import { parsePath } from '../../../shared/hdfs/path.ts';
import { clientSettings } from '../../../shared/hdfs/settings.ts';
import type { Environment } from './environment.ts';
import { quoted } from './errors.ts';
import type { FileSystem } from './file-system.ts';
import { parseOperand } from './item.ts';

/** Finds the file system that a path is on. Each is opened once. */
export class FileSystems {
  readonly #byUrl = new Map<string, FileSystem>();
  #defaults: Promise<Configuration> | undefined;

  constructor(private readonly environment: Environment) {}

  async of(path: string): Promise<FileSystem> {
    const { scheme = '', authority } = parseOperand(path);
    if (scheme === 'file') return this.local();
    if (scheme && scheme !== 'hdfs') throw new Error(`No FileSystem for scheme "${scheme}"`);
    if (authority) return this.#hdfs(authority, this.environment.config);

    this.#defaults ??= this.#findDefaults();
    const defaults = await this.#defaults;
    const defaultFs = defaults.get(clientSettings.defaultFs);
    if (!defaultFs) throw new Error(`${quoted(path)} names no cluster, and fs.defaultFS is not set`);
    const named = parsePath(defaultFs);
    if (named.scheme === 'hdfs' && named.authority) return this.#hdfs(named.authority, defaults);
    if (named.scheme === 'file' && !scheme) return this.local();
    throw new Error(`${quoted(path)} names no cluster, and neither does fs.defaultFS: ${defaultFs}`);
  }

  async local(): Promise<FileSystem> {
    const { LocalFileSystem } = await import('./local-file-system.ts');
    return this.#once('file://', () => new LocalFileSystem(this.environment.host.clock));
  }

  close(): void {
    for (const fileSystem of this.#byUrl.values()) fileSystem.close();
  }

  async #findDefaults(): Promise<Configuration> {
    const { config, defaultClusterConfig } = this.environment;
    return config.get(clientSettings.defaultFs)
      ? config
      : (await defaultClusterConfig()).with(config.toRecord());
  }

  #hdfs(authority: string, config: Configuration): FileSystem {
    const { host, user } = this.environment;
    const url = `hdfs://${authority}`;
    return this.#once(url, () => new HdfsClient(host, { config, user, url }));
  }

  #once(url: string, open: () => FileSystem): FileSystem {
    const fileSystem = this.#byUrl.get(url) ?? open();
    this.#byUrl.set(url, fileSystem);
    return fileSystem;
  }
}
