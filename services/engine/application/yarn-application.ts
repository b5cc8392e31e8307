import type { Address } from '../../../shared/host/host.ts';
import { withTimeout } from '../../../shared/host/time.ts';
import type { ApplicationId, Resource } from '../../../shared/protocol/yarn/records.ts';
import type { ApplicationReport } from '../../../shared/protocol/yarn/reports.ts';
import { formatApplicationId, hasEnded } from '../../../shared/yarn/index.ts';
import type { EngineListener } from '../events.ts';
import type { EngineSettings } from '../settings.ts';
import type { Application, Blueprint, Cluster } from './application.ts';
import { type Job, type Role, resourceOf, specOf, stage } from './container.ts';
import { type Attachment, attachmentsOf } from './files.ts';

const SECRET_BYTES = 32;
const QUIET_WAIT_MS = 2000;
const FINISH_TIMEOUT_MS = 10_000;
const SIZE_KEYS: Readonly<Record<Role, string>> = {
  appmaster: 'spark.yarn.am.memory',
  driver: 'spark.driver.memory',
  executor: 'spark.executor.memory or spark.executor.cores',
};

/** What containers run, and where this machine has Node.js. */
export type Runtime = Readonly<{ program: Buffer; nodeDir: string }>;

/** The application as its submitter sees it: an id, a staging folder, and YARN's reports. */
export class YarnApplication implements Application {
  readonly id: string;
  readonly runId: string;
  readonly secret: Buffer;
  readonly #stagingDir: string;
  /** Resolves to whether YARN has taken the application. */
  #submitted: Promise<boolean> | undefined;
  #isRemoved = false;

  static async reserve(cluster: Cluster, blueprint: Blueprint, runtime: Runtime): Promise<YarnApplication> {
    const { applicationId, maximumCapability } = await cluster.yarn.newApplication();
    return new YarnApplication(cluster, { ...blueprint, ...runtime }, applicationId, maximumCapability);
  }

  private constructor(
    private readonly cluster: Cluster,
    private readonly blueprint: Blueprint & Runtime,
    private readonly applicationId: ApplicationId,
    private readonly largestContainer: Resource,
  ) {
    this.id = formatApplicationId(applicationId);
    this.runId = this.id;
    this.secret = cluster.host.random.bytes(SECRET_BYTES);
    this.#stagingDir = cluster.hdfs.resolve(`${blueprint.settings.stagingRoot}/.minidoopStaging/${this.id}`);
  }

  summonMaster(driver: Address): Promise<void> {
    return this.#submit('appmaster', { driver }, []);
  }

  /** Cluster mode. `code` is what the job's command needs. */
  submitJob(job: Job, code: readonly Attachment[]): Promise<void> {
    return this.#submit('driver', { job }, code);
  }

  async #submit(
    role: Role,
    purpose: { driver: Address } | { job: Job },
    code: readonly Attachment[],
  ): Promise<void> {
    const { hdfs, yarn } = this.cluster;
    const { config, settings, user, program, nodeDir } = this.blueprint;
    for (const sized of [role, 'executor'] as const) checkSize(sized, settings, this.largestContainer);
    const draft = {
      ...purpose,
      user,
      nodeDir,
      stagingDir: this.#stagingDir,
      config: config.toRecord(),
      files: {},
    };
    const setup = await stage(this.cluster, draft, [...attachmentsOf(settings), ...code], program);
    const spec = await specOf(role, hdfs, setup, this.secret);
    if (this.#isRemoved) throw new Error(`${this.id} was given up before its submission`);
    const report = yarn.submit({
      applicationId: this.applicationId,
      name: settings.appName,
      queue: settings.queue,
      type: 'MINIDOOP',
      maxAttempts: settings.maxAppAttempts,
      master: { ...spec, resource: resourceOf(role, settings) },
    });
    this.#submitted = report.then(
      () => true,
      () => false,
    );
    this.#requireAlive(await report);
  }

  /** Resolves to the last report, and announces each attempt and each long wait before it. */
  async follow(announce: EngineListener): Promise<ApplicationReport> {
    let runningAttempt = 0;
    const attemptOf = (report: ApplicationReport): number => report.currentAttemptId?.attemptId ?? 1;
    for (;;) {
      const report = await this.#waitFor((next) => next.state === 'RUNNING', announce);
      if (hasEnded(report)) return report;
      if (attemptOf(report) > runningAttempt) {
        runningAttempt = attemptOf(report);
        announce({ kind: 'applicationStarted', applicationId: this.id, attempt: runningAttempt });
      }
      await this.cluster.yarn.waitFor(
        this.applicationId,
        (next) => next.state !== 'RUNNING' || attemptOf(next) > runningAttempt,
      );
    }
  }

  async watchUntil(over: () => boolean, announce: EngineListener): Promise<void> {
    this.#requireAlive(await this.#waitFor(over, announce));
  }

  /** Says why a long wait is long. */
  #waitFor(
    wanted: (report: ApplicationReport) => boolean,
    announce: EngineListener,
  ): Promise<ApplicationReport> {
    const { host, yarn } = this.cluster;
    const quietUntilMs = host.clock.monotonicMs() + QUIET_WAIT_MS;
    let lastReason: string | undefined;
    return yarn.waitFor(this.applicationId, (report) => {
      if (wanted(report) || hasEnded(report)) return true;
      const reason = report.diagnostics;
      if (reason !== lastReason && host.clock.monotonicMs() >= quietUntilMs) {
        lastReason = reason;
        announce({ kind: 'applicationWaiting', applicationId: this.id, reason });
      }
      return false;
    });
  }

  /** Leaves nothing on the cluster. An application that its master does not end in time is killed. */
  async remove({ masterWasTold }: { masterWasTold: boolean }): Promise<void> {
    const { hdfs, yarn } = this.cluster;
    this.#isRemoved = true;
    try {
      if ((await this.#submitted) && !(masterWasTold && (await this.#endsInTime()))) {
        await yarn.kill(this.applicationId, 'Its submitter has stopped');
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
    `The ${role} needs ${memoryMb} MB, overhead included, and ${vcores} vcores, but the cluster's largest ` +
      `container has ${largest.memoryMb} MB and ${largest.vcores} vcores. Lower ${SIZE_KEYS[role]}.`,
  );
}
