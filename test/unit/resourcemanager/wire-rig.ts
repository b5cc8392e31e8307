// A ResourceManager on the simulated Host, with the test playing its clients, nodes and ApplicationMasters.
import { startResourceManager } from '../../../services/resourcemanager/index.ts';
import { Configuration } from '../../../shared/config/configuration.ts';
import { Simulation } from '../../../shared/host/simulated/simulation.ts';
import { sleep } from '../../../shared/host/time.ts';
import { ApplicationClientProtocol } from '../../../shared/protocol/yarn/application-client.ts';
import { ApplicationMasterProtocol } from '../../../shared/protocol/yarn/application-master.ts';
import { NodeTrackerProtocol } from '../../../shared/protocol/yarn/node-tracker.ts';
import { RpcClient } from '../../../shared/rpc/client.ts';
import { daemonToken } from '../../../shared/rpc/tokens.ts';
import { decodeCredentials, findToken } from '../../../shared/yarn/credentials.ts';
import { TokenKind, YarnTokens } from '../../../shared/yarn/tokens.ts';

const secret = Buffer.from('the secret of a test cluster');
/** Long enough to find that a connection died with its ResourceManager, and to outlast a failed journal. */
const RETRY_FOR_MS = 5000;
export const tokens = new YarnTokens(secret);

export function ask(count, memoryMb = 1024, more = {}) {
  return {
    priority: { priority: 1 },
    resourceName: '*',
    numContainers: count,
    capability: { memoryMb, vcores: 1 },
    ...more,
  };
}

export function withResourceManager(keys, story: (rig: WireRig) => Promise<void>) {
  const sim = new Simulation({ seed: 1 });
  return sim.run(async () => {
    const setup = { name: 'rm1', config: new Configuration(keys), dataDir: '/rm1', secret, superuser: 'ann' };
    const start = (changes = {}, adapt = (host) => host) => {
      const config = setup.config.with(changes);
      return startResourceManager(adapt(sim.machine('master').boot('rm1').host), {
        ...setup,
        config,
        currentSettings: () => config,
      });
    };
    await story(new WireRig(sim, await start(), start));
  });
}

class WireRig {
  readonly host;
  readonly client;

  constructor(
    readonly sim,
    public manager,
    private readonly start,
  ) {
    this.host = sim.machine('client').boot('client').host;
    this.client = this.clientOf('ann');
  }

  /** Cuts the ResourceManager's power, and starts it with these settings on top of the first ones. */
  async restart(changes?, adaptHost?) {
    await this.sim.machine('master').losePower();
    await this.sleep(100);
    this.manager = await this.start(changes, adaptHost);
  }

  clientOf(user) {
    return new RpcClient(this.host, ApplicationClientProtocol, {
      address: this.manager.clientAddress,
      user,
      retryForMs: RETRY_FOR_MS,
    });
  }

  sleep(delayMs) {
    return sleep(this.host.clock, delayMs);
  }

  async timed(work) {
    const startMs = this.host.clock.monotonicMs();
    const result = await work();
    return { ...result, tookMs: this.host.clock.monotonicMs() - startMs };
  }

  async node(name, registration = {}) {
    const node = new FakeNode(this.host, this.manager.trackerAddress, name);
    await node.register(registration);
    return node;
  }

  async submit(context = {}) {
    const { applicationId } = await this.client.call('getNewApplication', {});
    const defaults = { resource: { memoryMb: 1024, vcores: 1 }, amContainerSpec: { commands: ['master'] } };
    await this.client.call('submitApplication', { context: { applicationId, ...defaults, ...context } });
    return applicationId;
  }

  async report(applicationId) {
    return (await this.client.call('getApplicationReport', { applicationId })).report;
  }

  master(token) {
    const rpc = new RpcClient(this.host, ApplicationMasterProtocol, {
      address: this.manager.schedulerAddress,
      retryForMs: RETRY_FOR_MS,
      token,
    });
    let responseId = 0;
    return {
      rpc,
      async register() {
        const greeting = await rpc.call('registerApplicationMaster', {
          host: 'am',
          rpcPort: 7,
          trackingUrl: 'http://am',
        });
        responseId = 0;
        return greeting;
      },
      finish: (finalStatus) => rpc.call('finishApplicationMaster', { finalStatus, diagnostics: 'All done' }),
      async allocate(request = {}) {
        const response = await rpc.call('allocate', { responseId, ...request });
        responseId = response.responseId;
        return response;
      },
    };
  }

  /** Plays the ApplicationMaster that the node is next told to launch. */
  async launched(node) {
    const { launchContext, containerToken } = await node.next('launchMaster');
    const credentials = decodeCredentials(launchContext.tokens);
    const { containerId } = tokens.verifyContainerToken(containerToken);
    await node.report(containerId, { state: 'C_RUNNING' });
    return {
      ...this.master(findToken(credentials, TokenKind.amRm)),
      containerId,
      containerToken,
      credentials,
      launchContext,
    };
  }

  /** A registered ApplicationMaster that needs no node. */
  async unmanaged(context = {}) {
    const applicationId = await this.submit({ unmanagedAm: true, ...context });
    const master = this.master((await this.report(applicationId)).amRmToken);
    await master.register();
    return { ...master, applicationId };
  }
}

/** It sends heartbeats only while the test waits for a command. */
class FakeNode {
  readonly rpc;
  session;
  #acknowledgedSequence = 0;
  #commands = [];

  constructor(
    host,
    address,
    readonly name,
  ) {
    this.rpc = new RpcClient(host, NodeTrackerProtocol, {
      address,
      token: daemonToken(secret, name),
      retryForMs: RETRY_FOR_MS,
    });
  }

  async register(registration = {}) {
    const defaults = {
      nodeId: { host: this.name, port: 1 },
      rack: '/r1',
      capability: { memoryMb: 4096, vcores: 4 },
    };
    this.session = (await this.rpc.call('register', { ...defaults, ...registration })).session;
    this.#acknowledgedSequence = 0;
  }

  async heartbeat() {
    const { commands } = await this.rpc.call('heartbeat', {
      session: this.session,
      acknowledgedSequence: this.#acknowledgedSequence,
    });
    this.#acknowledgedSequence += commands.length;
    this.#commands.push(...commands);
    return { commands };
  }

  /** Skips commands of other kinds. */
  async next(kind) {
    while (this.#commands.length === 0) await this.heartbeat();
    return this.#commands.shift()[kind] ?? this.next(kind);
  }

  report(containerId, status) {
    return this.rpc.call('reportContainers', {
      session: this.session,
      statuses: [{ containerId, ...status }],
    });
  }

  exit(containerId, exitStatus, diagnostics = '') {
    return this.report(containerId, { state: 'C_COMPLETE', exitStatus, diagnostics });
  }
}
