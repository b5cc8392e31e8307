import type { Configuration } from '../../../shared/config/configuration.ts';
import type { HdfsClient } from '../../../shared/hdfs/index.ts';
import type { Address, Host } from '../../../shared/host/host.ts';
import { withTimeout } from '../../../shared/host/time.ts';
import type { ApplicationId, Resource } from '../../../shared/protocol/yarn/records.ts';
import type { ApplicationReport } from '../../../shared/protocol/yarn/reports.ts';
import { formatApplicationId, hasEnded, type YarnClient } from '../../../shared/yarn/index.ts';
import type { EngineListener } from '../events.ts';
import type { EngineSettings } from '../settings.ts';
import { type Role, resourceOf, type Setup, specOf, stage } from './container.ts';

const QUIET_WAIT_MS = 2000;
const FINISH_TIMEOUT_MS = 10_000;
const SIZE_KEYS: Readonly<Record<Role, string>> = {
  appmaster: 'spark.yarn.am.memory',
  executor: 'spark.executor.memory or spark.executor.cores',
};

export type Cluster = Readonly<{ host: Host; hdfs: HdfsClient; yarn: YarnClient }>;

export type Blueprint = Readonly<{
  config: Configuration;
  settings: EngineSettings;
  user: string;
  program: Buffer;
  nodeDir: string;
}>;

/** The application as its submitter sees it: an id, a staging folder, and YARN's reports. */
export class YarnApplication {
  readonly id: string;
  readonly #stagingDir: string;
  #submitted = false;

  static async reserve(cluster: Cluster, blueprint: Blueprint): Promise<YarnApplication> {
    const { applicationId, maximumCapability } = await cluster.yarn.newApplication();
    for (const role of ['appmaster', 'executor'] as const)
      checkSize(role, blueprint.settings, maximumCapability);
    return new YarnApplication(cluster, blueprint, applicationId);
  }

  private constructor(
    private readonly cluster: Cluster,
    private readonly blueprint: Blueprint,
    private readonly applicationId: ApplicationId,
  ) {
    this.id = formatApplicationId(applicationId);
    this.#stagingDir = cluster.hdfs.resolve(`${blueprint.settings.stagingRoot}/.minidoopStaging/${this.id}`);
  }

  async submit(driver: Address, secret: Buffer): Promise<void> {
    const { hdfs, yarn } = this.cluster;
    const { config, settings, user, program, nodeDir } = this.blueprint;
    const setup: Setup = { driver, user, nodeDir, stagingDir: this.#stagingDir, config: config.toRecord() };
    await stage(hdfs, setup, program);
    const report = await yarn.submit({
      applicationId: this.applicationId,
      name: settings.appName,
      queue: settings.queue,
      type: 'MINIDOOP',
      maxAttempts: settings.maxAppAttempts,
      master: {
        ...(await specOf('appmaster', hdfs, setup, secret)),
        resource: resourceOf('appmaster', settings),
      },
    });
    this.#requireAlive(report);
    this.#submitted = true;
  }

  /** Follows YARN's reports until `over`, and says why a long wait is long. Rejects if the application ends. */
  async watchUntil(over: () => boolean, announce: EngineListener): Promise<void> {
    const { host, yarn } = this.cluster;
    const quietUntilMs = host.clock.monotonicMs() + QUIET_WAIT_MS;
    let lastReason: string | undefined;
    const report = await yarn.waitFor(this.applicationId, ({ diagnostics: reason }) => {
      if (over()) return true;
      if (reason !== lastReason && host.clock.monotonicMs() >= quietUntilMs) {
        lastReason = reason;
        announce({ kind: 'applicationWaiting', applicationId: this.id, reason });
      }
      return false;
    });
    this.#requireAlive(report);
  }

  /** Leaves nothing on the cluster. An application that its master does not end in time is killed. */
  async remove({ masterWasTold }: { masterWasTold: boolean }): Promise<void> {
    const { hdfs, yarn } = this.cluster;
    try {
      if (this.#submitted && !(masterWasTold && (await this.#endsInTime()))) {
        await yarn.kill(this.applicationId, 'The driver has stopped');
      }
    } finally {
      await hdfs.delete(this.#stagingDir, { recursive: true });
    }
  }

  #endsInTime(): Promise<boolean> {
    const { host, yarn } = this.cluster;
    const ended = yarn.waitFor(this.applicationId);
    return withTimeout(host.clock, FINISH_TIMEOUT_MS, `waiting for ${this.id} to end`, ended).then(
      hasEnded,
      () => false,
    );
  }

  #requireAlive(report: ApplicationReport): void {
    if (hasEnded(report)) throw new Error(`${this.id} has ended as ${report.state}: ${report.diagnostics}`);
  }
}

function checkSize(role: Role, settings: EngineSettings, largest: Resource): void {
  const { memoryMb, vcores } = resourceOf(role, settings);
  if (memoryMb <= largest.memoryMb && vcores <= largest.vcores) return;
  throw new RangeError(
    `An ${role} needs ${memoryMb} MB, overhead included, and ${vcores} vcores, but the cluster's largest ` +
      `container has ${largest.memoryMb} MB and ${largest.vcores} vcores. Lower ${SIZE_KEYS[role]}.`,
  );
}
