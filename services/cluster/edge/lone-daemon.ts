// `minidoop daemon`: one daemon without a supervisor, and so without faults or the admin API.
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { masterAddresses } from '../../../shared/config/addresses.ts';
import { type Configuration, ConfigurationError } from '../../../shared/config/configuration.ts';
import { HdfsClient } from '../../../shared/hdfs/index.ts';
import { formatAddress } from '../../../shared/host/address.ts';
import type { Host } from '../../../shared/host/host.ts';
import { Teardown } from '../../../shared/util/teardown.ts';
import { makeHomeFolders } from '../home-folders.ts';
import type { Roles } from '../node-process.ts';
import { refreshable, type SettingsKeeper } from '../settings.ts';
import { type NodePlan, planNodes, type Role, type Shape } from '../topology.ts';
import { writeConfDir } from './conf-dir.ts';
import { ClusterFolder } from './folder.ts';
import { readOrigin, readWishes, type Wishes } from './options.ts';
import { configurationOf, ignoredKeysWarning, listed, machineFor } from './setup.ts';
import { type ClusterSpec, nextSpec } from './spec.ts';
import { startersWithWeb } from './starters.ts';

export type LoneDaemonOptions = Readonly<{ role: Role; name: string; config: string }>;

export type LoneDaemon = Readonly<{
  confDir: string;
  warnings: readonly string[];
  /** Resolves once a master takes work, or a worker has joined its master, however long that takes. */
  ready: Promise<void>;
  stop(): Promise<void>;
}>;

type Seat = Readonly<{ plan: NodePlan; folder: ClusterFolder; spec: ClusterSpec; config: Configuration }>;

/** In a whole cluster this port is a free one, and the supervisor tells the DataNodes. */
const FOR_DATANODES = { [masterAddresses.nameNodeForDataNodes.key]: '127.0.0.1:8022' };

/** The daemons of one cluster share its folder, and find the secret there. */
export async function startLoneDaemon(dir: string, options: LoneDaemonOptions): Promise<LoneDaemon> {
  const wishes = await readWishes({ config: options.config });
  const teardown = new Teardown();
  try {
    const { plan, folder, spec, config } = await takeSeat(dir, wishes, options, teardown);
    const machine = machineFor(folder, spec, config);
    teardown.add(() => machine.shutDown());
    const { host, revoke } = machine.boot(plan);
    teardown.add(revoke);
    const superuser = userInfo().username;
    const { controls } = await startersWithWeb[plan.role](host, {
      name: plan.name,
      rack: plan.worker?.rack ?? '',
      dataDir: join(folder.dataDir, plan.name),
      secret: Buffer.from(spec.secret, 'hex'),
      superuser,
      ...refreshable(config, keeperOf(options.config)),
    });
    const warnings = [
      ...ignoredKeysWarning(wishes),
      ...listed('Not honoured', [...config.unhonoured(), ...(wishes.load.length > 0 ? ['load'] : [])]),
    ];
    const ready = becomeReady(controls, host, { config, user: superuser });
    return { confDir: folder.confDir, warnings, ready, stop: () => teardown.run() };
  } catch (error) {
    await teardown.run();
    throw error;
  }
}

async function takeSeat(
  dir: string,
  wishes: Wishes,
  wanted: LoneDaemonOptions,
  teardown: Teardown,
): Promise<Seat> {
  const folder = await ClusterFolder.borrow(dir);
  try {
    const stored = await folder.readSpec();
    const spec = nextSpec(stored, wishes, {});
    const plan = planOf(spec, wanted);
    const config = withFixedAddresses(configurationOf(folder, spec, FOR_DATANODES));
    const lock = await folder.lockDaemon(plan.name);
    teardown.add(() => lock.close());
    await folder.writeSpec(spec);
    await writeConfDir(folder.confDir, config.toRecord());
    return { plan, folder, spec, config };
  } finally {
    await folder.release();
  }
}

function planOf(shape: Shape, { role, name }: LoneDaemonOptions): NodePlan {
  const { nameNode, resourceManager, workers } = planNodes(shape);
  const candidates = [nameNode, resourceManager, ...workers].filter((plan) => plan.role === role);
  const plan = candidates.find((candidate) => candidate.name === name.trim().toLowerCase());
  if (plan) return plan;
  throw new Error(
    `This cluster has no ${role} named "${name}", only ${candidates.map(({ name }) => name).join(', ')}`,
  );
}

/** All of them spelt out, for clients. */
function withFixedAddresses(config: Configuration): Configuration {
  const entries = Object.values(masterAddresses).map((each) => {
    const address = config.get(each);
    if (address.port !== 0) return [each.key, formatAddress(address)];
    throw new ConfigurationError(
      `${each.key} has port 0, but nobody could tell the other daemons which one that is`,
    );
  });
  const defaultFs = `hdfs://${formatAddress(config.get(masterAddresses.nameNode))}`;
  return config.with({ ...Object.fromEntries(entries), 'fs.defaultFS': defaultFs });
}

/** The file is read at each start, so there is nothing to keep. */
function keeperOf(config: string): SettingsKeeper {
  return { reread: () => readOrigin({ config, set: {} }), keep: async () => {} };
}

async function becomeReady(
  controls: Roles[Role]['controls'],
  host: Host,
  login: Readonly<{ config: Configuration; user: string }>,
): Promise<void> {
  if ('joined' in controls) await controls.joined();
  if (!('writable' in controls)) return;
  await controls.writable();
  const fs = new HdfsClient(host, login);
  await makeHomeFolders(fs).finally(() => fs.close());
}
