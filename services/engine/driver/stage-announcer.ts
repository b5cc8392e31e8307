import { masterAddresses } from '../../../shared/config/addresses.ts';
import type { Host } from '../../../shared/host/host.ts';
import { StageProtocol } from '../../../shared/protocol/yarn/stages.ts';
import { RpcClient } from '../../../shared/rpc/client.ts';
import type { Call, Service } from '../../../shared/rpc/service.ts';
import { asError, invariant } from '../../../shared/util/errors.ts';
import type { Blueprint } from '../application/application.ts';
import type { EngineListener } from '../events.ts';

/** A job can do without its ResourceManager, so one that is paused must not stop it for long. */
const TIMEOUT_MS = 10_000;

/** Tells the ResourceManager of each stage, and hands out no task until it has answered. */
export class StageAnnouncer {
  readonly #rpc: RpcClient<typeof StageProtocol>;
  #announced: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly host: Host,
    { config, user }: Blueprint,
    private readonly applicationId: string,
  ) {
    const address = config.get(masterAddresses.resourceManager);
    this.#rpc = new RpcClient(host, StageProtocol, { address, user, timeoutMs: TIMEOUT_MS });
  }

  readonly listener: EngineListener = (event) => {
    if (event.kind !== 'stageStarted') return;
    this.#announced = this.#announced.then(() => this.#announce(event.stage.name));
  };

  /** The executors' service, with their tasks held back. */
  around({ protocol, handlers }: Service): Service {
    const { nextHand } = handlers;
    invariant(nextHand, 'this is the service of the executors');
    const heldHand = async (request: never, call: Call): Promise<unknown> => {
      const hand = await nextHand(request, call);
      await this.#announced;
      return hand;
    };
    return { protocol, handlers: { ...handlers, nextHand: heldHand } };
  }

  async #announce(stage: string): Promise<void> {
    try {
      await this.#rpc.call('beginStage', { applicationId: this.applicationId, stage });
    } catch (error) {
      this.host.log.warn({}, `The stage ${stage} goes on without an answer: ${asError(error).message}`);
    }
  }
}
