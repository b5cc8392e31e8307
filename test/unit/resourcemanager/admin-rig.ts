// A whole simulated cluster, with its administrator's commands and applications that the test plays.
import { explain } from '../../../services/cli/yarn/explain.ts';
import { rmadmin } from '../../../services/cli/yarn/rmadmin/index.ts';
import { masterAddresses } from '../../../shared/config/addresses.ts';
import { sleep } from '../../../shared/host/time.ts';
import { ApplicationClientProtocol } from '../../../shared/protocol/yarn/application-client.ts';
import { ApplicationMasterProtocol } from '../../../shared/protocol/yarn/application-master.ts';
import { RpcClient } from '../../../shared/rpc/client.ts';
import { formatApplicationId } from '../../../shared/yarn/ids.ts';
import { runCaptured } from '../../support/dfs.ts';
import { until, withSimulatedCluster } from '../../support/simulated-cluster.ts';

export const CAPACITY = 'yarn.scheduler.capacity';
export const SUCCESS = { exitCode: 0, stdout: '', stderr: '' };

/** Keys under `yarn.scheduler.capacity`. */
export function capacity(keys) {
  return Object.fromEntries(Object.entries(keys).map(([key, value]) => [`${CAPACITY}.${key}`, `${value}`]));
}

/** Two workers of 8192 MB. `rig.files` stands for the user's settings files. */
export function withAdministrator(set, story: (rig: AdminRig) => Promise<void>) {
  const files = { ...set };
  const programs = () => () => new Promise<number>(() => {});
  return withSimulatedCluster({ nodes: 2, set: files, programs }, (world) =>
    story(new AdminRig(world, files)),
  );
}

class AdminRig {
  constructor(
    readonly world,
    readonly files,
  ) {}

  rmadmin(line, user?) {
    return this.#run(rmadmin, Array.isArray(line) ? line : line.split(' '), user);
  }

  explain(...args) {
    return this.#run(explain, args);
  }

  sleep(delayMs) {
    return sleep(this.world.host.clock, delayMs);
  }

  until(condition) {
    return until(this.world.host.clock, condition);
  }

  writeOnMaster(path, content) {
    return this.world.sim.machine('master').boot('editor').host.disk.writeFile(path, Buffer.from(content));
  }

  async restart(target) {
    await this.world.cluster.fault({ kind: 'restart', target });
    await this.sleep(3000);
    await this.until(async () => (await this.nodes()).length === 2);
  }

  /** In the order of their names. */
  async nodes() {
    const { nodes } = await this.call('getClusterNodes', {});
    return nodes.sort((a, b) => a.nodeId.host.localeCompare(b.nodeId.host));
  }

  call(method, request, user = 'ann') {
    const client = this.#client(ApplicationClientProtocol, 'resourceManager', { user });
    return client.call(method, request).finally(() => client.close());
  }

  /** Its ApplicationMaster, of 1024 MB, runs for ever and never registers. */
  async submit({ user = 'ann', ...context } = {}) {
    const { applicationId } = await this.call('getNewApplication', {});
    const defaults = { resource: { memoryMb: 1024, vcores: 1 }, amContainerSpec: { commands: ['master'] } };
    await this.call('submitApplication', { context: { applicationId, ...defaults, ...context } }, user);
    return {
      id: formatApplicationId(applicationId),
      report: async () => (await this.call('getApplicationReport', { applicationId }, user)).report,
      kill: () => this.call('forceKillApplication', { applicationId }, user),
    };
  }

  /** An application without a container of its own, which has made these requests. */
  async asking(request, context = {}) {
    const application = await this.submit({ ...context, unmanagedAm: true });
    await this.until(async () => (await application.report()).amRmToken);
    const { amRmToken } = await application.report();
    const rpc = this.#client(ApplicationMasterProtocol, 'scheduler', { token: amRmToken });
    await rpc.call('registerApplicationMaster', {});
    const [granted, ended] = [[], []];
    let responseId = 0;
    const allocate = async (more = {}) => {
      const response = await rpc.call('allocate', { responseId, ...more });
      responseId = response.responseId;
      granted.push(...response.allocatedContainers);
      ended.push(...response.completedContainers);
      return { hosts: granted.map(({ nodeId }) => nodeId.host).sort(), granted, ended };
    };
    await allocate(request);
    return { ...application, allocate };
  }

  #client(protocol, port, credentials) {
    const { host, config } = this.world;
    return new RpcClient(host, protocol, { address: config.get(masterAddresses[port]), ...credentials });
  }

  async #run(program, args, user = 'hadoop') {
    const { host, config } = this.world;
    const { exitCode, stdout, stderr } = await runCaptured(program, args, { host, config, user });
    return { exitCode, stdout, stderr };
  }
}
