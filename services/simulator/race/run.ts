import { sleep, withTimeout } from '../../../shared/host/time.ts';
import { readSettings } from '../../namenode/settings.ts';
import { runJob } from '../scenario/jobs.ts';
import { Task } from '../scenario/task.ts';
import { type Backstage, type Testbed, Violation, withClient } from '../scenario/testbed.ts';
import { Audit } from './audit.ts';
import { Client } from './client.ts';
import { Ledger } from './ledger.ts';
import { type ClientEvent, type EventOf, isFault, type Race, type RaceEvent } from './race.ts';
import { Saboteur } from './saboteur.ts';
import { checkYarnLimits } from './yarn-limits.ts';

/** After the last fault. It is longer than a writer waits for an acknowledgement. */
const CLIENT_BOUND_MS = 600_000;
/** On top of the hard limit of leases. */
const HEALING_BOUND_MS = 120_000;
/** For this long after a fault has ended, a job may still fail of it. */
const AFTERMATH_MS = 15_000;
const AUDIT_RETRY_MS = 30_000;
/** No fault excuses these. */
const BUG = /Invariant broken|(Type|Range|Reference)Error/;
/** So that all containers have the smallest size. */
const JOB_CONF = { 'spark.executor.memory': '512m' };

/** Plays the events, ends the faults, and throws a `Violation` if a promise was broken on the way or after. */
export async function runRace(testbed: Testbed, race: Race): Promise<void> {
  const { backstage } = testbed;
  if (!backstage) throw new Error('A race runs only on a simulated cluster: add --sim');
  await new RaceRun(testbed, backstage, race).run();
}

class RaceRun {
  readonly #ledger: Ledger;
  readonly #saboteur: Saboteur;
  readonly #broken = Promise.withResolvers<never>();
  #startMs = 0;

  constructor(
    private readonly testbed: Testbed,
    private readonly backstage: Backstage,
    private readonly race: Race,
  ) {
    this.#ledger = new Ledger(backstage.cluster, race.quotas);
    this.#saboteur = new Saboteur(testbed, backstage, this.#ledger);
  }

  async run(): Promise<void> {
    this.backstage.watcher = {
      warned: (line) => {
        if (BUG.test(line)) this.#broken.reject(new Violation(`A bug was logged: ${line}`));
      },
      launching: () => this.#checkYarn(),
    };
    try {
      await Promise.race([this.#broken.promise, this.#play().then(() => this.#audit())]);
    } finally {
      this.backstage.watcher = undefined;
    }
  }

  async #play(): Promise<void> {
    const { testbed, race } = this;
    const { clock } = testbed.host;
    await withClient(testbed, undefined, async (fs) => {
      for (const [folder, { names, space }] of Object.entries(race.quotas)) {
        await fs.mkdirs(folder);
        await fs.quotas.set(folder, { names, spaceBytes: space });
      }
    });
    this.#startMs = clock.monotonicMs();
    const events = race.events.toSorted((a, b) => a.at - b.at);
    const scripts = Map.groupBy(
      events.filter((event) => 'client' in event),
      ({ client }) => client,
    );
    const work = Promise.all([
      ...scripts.entries().map(([name, script]) => this.#runClient(name, script)),
      ...events.filter((event) => event.do === 'job').map((job) => this.#runJob(job)),
    ]);
    work.catch(this.#broken.reject);

    for (const event of events.filter(isFault)) {
      await this.#until(event);
      await this.#saboteur.take(event);
    }
    await this.#until(events.at(-1));
    await this.#saboteur.heal();
    await withTimeout(clock, CLIENT_BOUND_MS, 'after the last fault, waiting for clients and jobs', work);
  }

  async #runClient(name: string, script: readonly ClientEvent[]): Promise<void> {
    const { tally } = this.backstage;
    const client = new Client(this.testbed, this.#ledger, this.race.retryFor[name]);
    for (const event of script) {
      await this.#until(event);
      if (!client.canTake(event)) continue;
      tally.operations++;
      await client.take(event);
    }
    client.session.close();
  }

  /** Faults may make a job fail, but never make it give a wrong answer. */
  async #runJob(job: EventOf<'job'>): Promise<void> {
    const { tally } = this.backstage;
    await this.#until(job);
    const startMs = this.testbed.host.clock.monotonicMs();
    tally.operations++;
    try {
      await runJob(this.testbed, { ...job, conf: { ...JOB_CONF, ...job.conf } }, new Task());
    } catch (err) {
      if (err instanceof Violation) throw err;
      if (this.#saboteur.calmSinceMs + AFTERMATH_MS < startMs)
        throw new Violation(`A job failed without any fault: ${err}`);
      this.testbed.host.log.warn({ err }, 'A job failed');
    }
  }

  async #audit(): Promise<void> {
    const { testbed, race } = this;
    const client = new Client(testbed, this.#ledger, AUDIT_RETRY_MS);
    const audit = new Audit(testbed, this.backstage, this.#ledger, client);
    const boundMs = readSettings(testbed.config).leaseHardLimitMs + HEALING_BOUND_MS;
    await audit.awaitHealing(boundMs);
    if (race.thenLose) {
      await this.#saboteur.take({ at: 0, do: 'fault', fault: { kind: 'kill', target: race.thenLose } });
      await audit.awaitHealing(HEALING_BOUND_MS);
    }
    await audit.checkQuotas(race.quotas);
    const paths = race.events.flatMap((event) => ('path' in event ? [event.path] : []));
    await audit.listAll(new Set(paths.map((path) => `/${path.split('/')[1]}`)));
    this.#ledger.checkOrder(Object.keys(race.quotas));
    client.session.close();
  }

  #checkYarn(): void {
    const { testbed } = this;
    const summary = this.backstage.cluster.resourceManager.daemon?.summary();
    const workers = testbed.nodes().filter(({ role }) => role === 'nodemanager').length;
    try {
      if (summary) checkYarnLimits(summary, testbed.config, workers);
    } catch (error) {
      this.#broken.reject(error);
    }
  }

  async #until(event: RaceEvent | undefined): Promise<void> {
    const { clock } = this.testbed.host;
    const waitMs = this.#startMs + (event?.at ?? 0) - clock.monotonicMs();
    if (waitMs > 0) await sleep(clock, waitMs);
  }
}
