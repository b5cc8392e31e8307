import { SIMULATED_SUPERUSER } from '../../services/cluster/simulated.ts';
import type { Keeper } from '../../services/engine/driver/keeper.ts';
import type { EngineEvent } from '../../services/engine/events.ts';
import { type CodeCarrier, SimulatedEngine } from '../../services/simulator/engine.ts';
import { YarnClient } from '../../shared/yarn/index.ts';
import { withSimulatedCluster } from './simulated-cluster.ts';

type ClusterOptions = Parameters<typeof withSimulatedCluster>[0];
type World = Parameters<Parameters<typeof withSimulatedCluster>[1]>[0];

function engineOn(world: World, engine: SimulatedEngine) {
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
      engine.startContext(driver.host, {
        conf,
        config,
        user,
        keeper,
        listener: (event) => events.push(event),
      }),
  };
}

export type EngineWorld = World & ReturnType<typeof engineOn> & { containers: SimulatedEngine };

/** Runs the body against a simulated cluster that can run the engine. `start` makes a context. */
export function withSimulatedEngine<T>(
  { code, ...options }: ClusterOptions & { code?: CodeCarrier },
  body: (world: EngineWorld) => Promise<T>,
) {
  const containers = new SimulatedEngine(code);
  return withSimulatedCluster({ ...options, programs: containers.programs }, (world) =>
    body({ ...world, ...engineOn(world, containers), containers }),
  );
}
