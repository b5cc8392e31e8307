import { runContainer } from '../../services/appmaster/index.ts';
import { SIMULATED_SUPERUSER } from '../../services/cluster/simulated.ts';
import { YarnApplication } from '../../services/engine/application/yarn-application.ts';
import { startContext } from '../../services/engine/context.ts';
import type { Keeper } from '../../services/engine/driver/keeper.ts';
import type { EngineEvent } from '../../services/engine/events.ts';
import { YarnClient } from '../../shared/yarn/index.ts';
import { withSimulatedCluster } from './simulated-cluster.ts';

type ClusterOptions = Parameters<typeof withSimulatedCluster>[0];
type World = Parameters<Parameters<typeof withSimulatedCluster>[1]>[0];

const RUNTIME = { program: Buffer.from('a simulated program'), nodeDir: '/usr/bin' };

/** Simulated containers share the driver's heap, so a plan travels as its number. */
function sharedHeap() {
  const plans: unknown[] = [];
  return {
    pack: (plan: unknown) => Buffer.from(String(plans.push(plan) - 1)),
    unpack: async (bytes: Buffer) => plans[Number(String(bytes))],
  };
}

/** The engine's containers, which a test can see and crash. */
function containerPrograms(unpacker: ReturnType<typeof sharedHeap>) {
  const launched: { role: string; id: string; host: string; running: boolean; crash(): void }[] = [];
  const options = { executorsStart: true };
  const programs: ClusterOptions['programs'] = (command) => {
    const role = / (appmaster|executor) /.exec(command)?.[1];
    if (!role || (role === 'executor' && !options.executorsStart)) return undefined;
    return (host, { env, workDir }) =>
      new Promise((resolve) => {
        const exit = (status: number) => {
          container.running = false;
          resolve(status);
        };
        const where = { role, id: env.CONTAINER_ID, host: host.network.hostname };
        const container = { ...where, running: true, crash: () => exit(134) };
        const pid = launched.push(container);
        runContainer(host, { role, env, workDir, pid, unpacker }).then(exit);
      });
  };
  return { launched, options, programs };
}

function engineOn(world: World, packer: ReturnType<typeof sharedHeap>) {
  const { config, sim } = world;
  const user = SIMULATED_SUPERUSER;
  const driver = sim.machine('driver').boot('driver');
  const events: EngineEvent[] = [];
  return {
    driver,
    events,
    yarn: new YarnClient(world.host, { config, user }),
    eventsOf: <Kind extends EngineEvent['kind']>(kind: Kind) =>
      events.filter((event): event is EngineEvent & { kind: Kind } => event.kind === kind),
    start: (conf: Record<string, string> = {}, keeper?: Keeper) =>
      startContext(driver.host, {
        conf,
        config,
        user,
        packer,
        keeper,
        openApplication: (cluster, blueprint) => YarnApplication.reserve(cluster, blueprint, RUNTIME),
        listener: (event) => events.push(event),
      }),
  };
}

export type EngineWorld = World &
  ReturnType<typeof engineOn> & { containers: ReturnType<typeof containerPrograms> };

/** Runs the body against a simulated cluster that can run the engine. `start` makes a context. */
export function withSimulatedEngine<T>(
  { code: heap = sharedHeap(), ...options }: ClusterOptions & { code?: ReturnType<typeof sharedHeap> },
  body: (world: EngineWorld) => Promise<T>,
) {
  const containers = containerPrograms(heap);
  return withSimulatedCluster({ ...options, programs: containers.programs }, (world) =>
    body({ ...world, ...engineOn(world, heap), containers }),
  );
}
