import type { Host, Listener } from '../../../shared/host/host.ts';
import { YarnException } from '../../../shared/protocol/yarn/exceptions.ts';
import type { ApplicationId, ContainerLaunchContext } from '../../../shared/protocol/yarn/records.ts';
import { asError } from '../../../shared/util/errors.ts';
import { formatApplicationId } from '../../../shared/yarn/ids.ts';
import { WritableReader } from '../../../shared/yarn/writable.ts';
import type { Job } from './fetch.ts';

export const SHUFFLE_SERVICE = 'mapreduce_shuffle';

/** Answers fetches over HTTP. */
export type ShuffleServer = (host: Host, port: number, jobs: ReadonlyMap<string, Job>) => Promise<Listener>;

type ServiceEntries = ContainerLaunchContext['serviceData'];

/** The job's secret, if the container is a MapReduce task. */
export function shuffleSecretIn(serviceData: ServiceEntries): Buffer | undefined {
  const entry = serviceData.find(({ key }) => key === SHUFFLE_SERVICE);
  try {
    return entry && new WritableReader(entry.value ?? Buffer.alloc(0)).token().password;
  } catch (error) {
    throw YarnException(`The data for ${SHUFFLE_SERVICE} is not a job token: ${asError(error).message}`);
  }
}

/** Serves the output of map tasks, which have ended by then, to their job's reducers. */
export class ShuffleService {
  readonly #jobs = new Map<string, Job>();
  #port: Promise<number> | undefined;

  constructor(
    private readonly host: Host,
    private readonly wantedPort: number,
    private readonly server: ShuffleServer | undefined,
  ) {}

  /** What tells an ApplicationMaster the port. Most nodes never run MapReduce, so only its first task opens it. */
  async metadataFor(requested: ServiceEntries): Promise<ServiceEntries> {
    if (!requested.some(({ key }) => key === SHUFFLE_SERVICE)) return [];
    this.#port ??= this.#listen();
    const value = Buffer.alloc(4);
    value.writeInt32BE(await this.#port);
    return [{ key: SHUFFLE_SERVICE, value }];
  }

  admit(applicationId: ApplicationId, job: Job): void {
    this.#jobs.set(jobIdOf(applicationId), job);
  }

  forget(applicationId: ApplicationId): void {
    this.#jobs.delete(jobIdOf(applicationId));
  }

  async #listen(): Promise<number> {
    if (!this.server) throw YarnException(`A simulated node has no ${SHUFFLE_SERVICE}`);
    try {
      return (await this.server(this.host, this.wantedPort, this.#jobs)).address.port;
    } catch (error) {
      // The port may be free by the next task.
      this.#port = undefined;
      throw YarnException(
        `${SHUFFLE_SERVICE} can't listen (see mapreduce.shuffle.port): ${asError(error).message}`,
      );
    }
  }
}

function jobIdOf(applicationId: ApplicationId): string {
  return formatApplicationId(applicationId).replace('application', 'job');
}
