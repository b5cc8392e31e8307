// What the two ways of running Apache Hadoop beside us have in common.
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { formatSiteXml } from '../../../shared/config/site-xml.ts';
import type { Program } from '../../support/program.ts';
import { installHadoop } from './installation.ts';
import { type JvmOptions, startJava } from './jvm.ts';

export type Settings = Readonly<Record<string, string>>;

export type PeerOptions = Readonly<{
  /** 0, the default, leaves HDFS out. */
  dataNodes?: number;
  /** 0, the default, leaves YARN out. */
  nodeManagers?: number;
  /** Hadoop's keys, for daemons and clients alike. */
  set?: Settings;
}>;

export type Peer = Readonly<{
  /** A `HADOOP_CONF_DIR` for clients, Hadoop's or ours. */
  confDir: string;
  /** What `confDir` holds, such as `fs.defaultFS` and `yarn.resourcemanager.webapp.address`. */
  settings: Settings;
  pids: readonly number[];
  /** Ends every process and removes every file. */
  stop(): Promise<void>;
}>;

// Hadoop loads each component's defaults after core-site.xml, so a key counts only in that component's file.
// Writing every key to every file saves sorting them.
const SITE_FILES = ['core-site', 'hdfs-site', 'yarn-site', 'mapred-site', 'capacity-scheduler'];

/** A peer's temporary folder and its JVMs. */
export class PeerHome {
  readonly confDir: string;
  readonly #programs: Program[] = [];
  #settings: Settings = {};

  private constructor(readonly dir: string) {
    this.confDir = join(dir, 'conf');
  }

  /** Runs `start` in a new home, which is cleared away if that fails. */
  static async launch<Controls>(start: (home: PeerHome) => Promise<Controls>): Promise<Peer & Controls> {
    const { classpath } = await installHadoop();
    const home = new PeerHome(await mkdtemp(join(tmpdir(), 'minidoop-peer-')));
    try {
      await mkdir(home.confDir);
      home.#settings = baseSettings(home.dir, [home.confDir, classpath].join(delimiter));
      const controls = await start(home);
      const pids = home.#programs.map(({ pid }) => pid);
      return { ...controls, confDir: home.confDir, settings: home.#settings, pids, stop: () => home.#stop() };
    } catch (error) {
      await home.#stop();
      throw error;
    }
  }

  /** Adds settings to those in `confDir`. */
  async configure(settings: Settings): Promise<void> {
    this.#settings = { ...this.#settings, ...settings };
    const xml = formatSiteXml(this.#settings);
    await Promise.all(SITE_FILES.map((name) => writeFile(join(this.confDir, `${name}.xml`), xml)));
  }

  async start(mainClass: string, args: readonly string[], options?: JvmOptions): Promise<Program> {
    const program = await startJava(mainClass, args, {
      confDir: this.confDir,
      cwd: this.dir,
      testJars: true,
      jvmOptions: [`-Djava.io.tmpdir=${this.dir}`, `-Dtest.build.data=${this.dir}`],
      ...options,
    });
    this.#programs.push(program);
    return program;
  }

  async #stop(): Promise<void> {
    await Promise.all(this.#programs.map((program) => program.stop()));
    await rm(this.dir, { recursive: true, force: true });
  }
}

function baseSettings(dir: string, containerClasspath: string): Settings {
  return {
    'hadoop.tmp.dir': dir,
    'yarn.application.classpath': containerClasspath,
    'mapreduce.application.classpath': containerClasspath,
    'yarn.resourcemanager.hostname': '127.0.0.1',
    'yarn.nodemanager.hostname': '127.0.0.1',
    'yarn.nodemanager.vmem-check-enabled': 'false',
    // A developer's disk is often fuller than the 90% at which a NodeManager gives up.
    'yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage': '100',
    'yarn.scheduler.capacity.root.queues': 'default',
    'yarn.scheduler.capacity.root.default.capacity': '100',
  };
}
