import type { Clock } from '../../../shared/host/host.ts';
import { every } from '../../../shared/host/time.ts';
import type { Answer } from '../../../shared/protocol/protocol.ts';
import { type Caller, type Service, service } from '../../../shared/rpc/service.ts';
import { MasterProtocol, type Place } from '../protocol.ts';
import type { EngineSettings } from '../settings.ts';
import { dismissed, Mailbox } from './mailbox.ts';

type Order = Answer<typeof MasterProtocol, 'nextOrder'>;
type Master = Readonly<{ caller: Caller; orders: Mailbox<Order> }>;

export interface MasterObserver {
  arrived(attempt: number): void;
  left(): void;
  containerEnded(id: string, reason: string): void;
}

/** The driver's side of its connection to the ApplicationMaster, which YARN may replace at any time. */
export class MasterLink {
  readonly #inputByHost = new Map<string, { place: Place; sizeBytes: number }>();
  #master: Master | undefined;
  #attempt = 0;
  #executorsWanted: number | undefined;

  readonly service: Service = service(MasterProtocol, {
    register: ({ attempt }, { caller }) => {
      this.#register(attempt, caller);
      return {};
    },
    nextOrder: (_, { caller }) => this.#masterAt(caller).orders.take(),
    containerEnded: ({ id, reason }, { caller }) => {
      this.#masterAt(caller);
      this.observer.containerEnded(id, reason);
      return {};
    },
  });

  constructor(
    clock: Clock,
    settings: EngineSettings,
    private readonly observer: MasterObserver,
  ) {
    // Without signs of life, the master could not tell an idle driver from one whose machine has vanished.
    every(clock, settings.networkTimeoutMs / 4, () => this.#send({}));
  }

  get connected(): boolean {
    return this.#master !== undefined;
  }

  /** Executors that start from now on lean towards the machines with the most input. */
  noteInput({ host, rack }: Place, sizeBytes: number): void {
    const entry = this.#inputByHost.get(host) ?? { place: { host, rack }, sizeBytes: 0 };
    entry.sizeBytes += sizeBytes;
    this.#inputByHost.set(host, entry);
  }

  want(executors: number): void {
    this.#executorsWanted = executors;
    this.#send(this.#demand());
  }

  replace(id: string): void {
    this.#send({ ...this.#demand(), replace: id });
  }

  release(id: string): void {
    this.#send({ release: id });
  }

  finish(failure: string | undefined): void {
    this.#send({ finish: true, failure });
  }

  #demand(): Order {
    if (this.#executorsWanted === undefined) return {};
    const ranked = [...this.#inputByHost.values()].sort((a, b) => b.sizeBytes - a.sizeBytes);
    return { executors: this.#executorsWanted, places: ranked.map(({ place }) => place) };
  }

  #send(order: Order): void {
    this.#master?.orders.post(order);
  }

  #register(attempt: number, caller: Caller): void {
    if (attempt <= this.#attempt) throw dismissed();
    this.#attempt = attempt;
    this.#master?.orders.dismiss();
    this.#master = { caller, orders: new Mailbox() };
    void caller.disconnected.then(() => {
      if (this.#master?.caller !== caller) return;
      this.#master = undefined;
      this.observer.left();
    });
    this.#send(this.#demand());
    this.observer.arrived(attempt);
  }

  #masterAt(caller: Caller): Master {
    if (this.#master?.caller !== caller) throw dismissed();
    return this.#master;
  }
}
