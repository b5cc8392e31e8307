// One NodeManager under a ResourceManager that the test plays itself, on a real or a simulated Host.

import { startNodeManager } from '../../../services/nodemanager/index.ts';
import { Configuration } from '../../../shared/config/configuration.ts';
import { formatAddress } from '../../../shared/host/address.ts';
import type { Host } from '../../../shared/host/host.ts';
import { revocable } from '../../../shared/host/revocable.ts';
import { type Program, Simulation } from '../../../shared/host/simulated/simulation.ts';
import { sleep } from '../../../shared/host/time.ts';
import { NodeNotRegisteredException } from '../../../shared/protocol/yarn/exceptions.ts';
import { HEARTBEAT_HOLD_MS, NodeTrackerProtocol } from '../../../shared/protocol/yarn/node-tracker.ts';
import { serveRpc } from '../../../shared/rpc/server.ts';
import { service } from '../../../shared/rpc/service.ts';
import { daemonVerifier } from '../../../shared/rpc/tokens.ts';
import { formatContainerId, NodeManagerClient } from '../../../shared/yarn/index.ts';
import { pollUntil } from '../../../shared/yarn/poll.ts';
import { YarnTokens } from '../../../shared/yarn/tokens.ts';

const secret = Buffer.from('the secret of this test');
const tokens = new YarnTokens(secret);

export const applicationId = (id = 1) => ({ clusterTimestamp: 1700000000000, id });

export class Rig {
  readonly registrations = [];
  readonly reports = [];
  readonly client;
  epoch = 1;
  #commands = [];
  #commandArrival = Promise.withResolvers<void>();
  #port = 0;
  #lastContainer = 0;
  #master;
  #node;

  constructor(
    readonly host: Host,
    readonly dataDir: string,
    private readonly settings = {},
  ) {
    this.client = new NodeManagerClient(host);
  }

  async start() {
    await this.startMaster();
    await this.startNode();
    return this;
  }

  async startMaster() {
    this.#master = revocable(this.host);
    const { host } = this.#master;
    const check = ({ epoch }) => {
      if (epoch !== this.epoch) throw NodeNotRegisteredException('register again');
    };
    const tracker = service(NodeTrackerProtocol, {
      register: (registration) => {
        this.#commands = [];
        return { session: { epoch: this.epoch, id: this.registrations.push(registration) } };
      },
      heartbeat: async ({ session, acknowledgedSequence }) => {
        check(session);
        if (this.#commands.length === acknowledgedSequence) {
          this.#commandArrival = Promise.withResolvers<void>();
          await Promise.race([this.#commandArrival.promise, sleep(host.clock, HEARTBEAT_HOLD_MS)]);
        }
        return { epoch: this.epoch, commands: this.#commands.slice(acknowledgedSequence) };
      },
      reportLogs: () => ({}),
      reportContainers: ({ session, statuses }) => {
        check(session);
        this.reports.push(...statuses);
        return {};
      },
    });
    const auth = { tokens: daemonVerifier(secret) };
    this.#port = (await serveRpc(host, { port: this.#port, services: [tracker], auth })).address.port;
  }

  async startNode() {
    this.#node = revocable(this.host);
    const config = new Configuration({
      'yarn.resourcemanager.resource-tracker.address': `${this.host.network.hostname}:${this.#port}`,
      'yarn.log-aggregation-enable': 'false',
      ...this.settings,
    });
    const setup = { name: 'nm1', rack: '/rack1', config, dataDir: this.dataDir, secret, superuser: 'root' };
    await (await startNodeManager(this.#node.host, setup)).registered;
  }

  killMaster() {
    return this.#master.revoke();
  }

  killNode() {
    return this.#node.revoke();
  }

  command(command) {
    this.#commands.push({ sequence: this.#commands.length + 1, ...command });
    this.#commandArrival.resolve();
  }

  /** A container as the scheduler would grant it. `claims` go into its token. */
  grant({ application = 1, user = 'alice', ...claims } = {}) {
    const { nodeId } = this.registrations.at(-1);
    const appAttemptId = { applicationId: applicationId(application), attemptId: 1 };
    const id = { appAttemptId, id: ++this.#lastContainer };
    const resource = { memoryMb: 1024, vcores: 1 };
    const containerToken = tokens.issueContainerToken({
      containerId: id,
      nmHostAddress: formatAddress(nodeId),
      appSubmitter: user,
      resource,
      expiryTimeMs: this.host.clock.wallMs() + 600_000,
      rmIdentifier: this.epoch,
      ...claims,
    });
    return {
      id,
      nodeId,
      resource,
      containerToken,
      nodeToken: tokens.issueNmToken(appAttemptId, nodeId, user),
    };
  }

  async launch(spec, grant = {}) {
    const container = this.grant(grant);
    await this.client.start(container, spec);
    return container;
  }

  /** Starts a container, and waits for the report of its end. */
  async run(spec, grant = {}) {
    return this.endOf(await this.launch(spec, grant));
  }

  endOf({ id }) {
    const isEnd = ({ containerId, state }) =>
      state === 'C_COMPLETE' && formatContainerId(containerId) === formatContainerId(id);
    return this.until(() => this.reports.find(isEnd));
  }

  until(condition) {
    return pollUntil(this.host.clock, async () => condition(), Boolean);
  }

  untilGone(path) {
    return this.until(async () => (await this.host.disk.stat(path)) === undefined);
  }

  /** Describes a file on the node's own disk, as a container's resource. */
  async resource(path, options = {}) {
    const { sizeBytes, modifiedMs } = await this.host.disk.stat(path);
    return { url: `file://${path}`, sizeBytes, modifiedMs, ...options };
  }
}

/** `programs` are found by a command's first word. `forever` is always there. */
export function withSimulatedNode({ programs = {}, settings = {} }, body: (rig: Rig) => Promise<unknown>) {
  const known: Record<string, Program> = { forever: () => new Promise(() => {}), ...programs };
  const sim = new Simulation({ seed: 1, programs: (command) => known[command.split(' ')[0]] });
  const { host } = sim.machine('worker1').boot('test');
  return sim.run(async () => body(await new Rig(host, '/nm', settings).start()));
}
