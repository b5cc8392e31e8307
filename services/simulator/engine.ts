import type { Host } from '../../shared/host/host.ts';
import type { Programs } from '../../shared/host/simulated/simulation.ts';
import { runContainer } from '../appmaster/index.ts';
import { YarnApplication } from '../engine/application/yarn-application.ts';
import type { CodePacker, CodeUnpacker } from '../engine/code.ts';
import { type Context, type ContextSetup, startContext } from '../engine/context.ts';

/** Takes a job's functions from its driver to its executors. */
export type CodeCarrier = CodePacker & CodeUnpacker;

export type EngineContainer = { role: string; id?: string; host: string; running: boolean; crash(): void };

const RUNTIME = { program: Buffer.from('a simulated program'), nodeDir: '/usr/bin' };
const ABORTED = 134;

/** The production driver, ApplicationMaster and executors, as programs of a simulation. */
export class SimulatedEngine {
  readonly launched: EngineContainer[] = [];
  readonly options = { executorsStart: true };

  constructor(private readonly code: CodeCarrier = sharedHeap()) {}

  /** For the `Simulation`. */
  readonly programs: Programs = (command) => {
    const role = / (appmaster|executor) /.exec(command)?.[1];
    if (!role || (role === 'executor' && !this.options.executorsStart)) return undefined;
    return (host, { env, workDir }) =>
      new Promise((resolve) => {
        const exit = (status: number): void => {
          container.running = false;
          resolve(status);
        };
        const where = { role, id: env.CONTAINER_ID, host: host.network.hostname };
        const container = { ...where, running: true, crash: () => exit(ABORTED) };
        const pid = this.launched.push(container);
        runContainer(host, { role, env, workDir, pid, unpacker: this.code, startJob }).then(exit);
      });
  };

  startContext(host: Host, setup: Omit<ContextSetup, 'packer' | 'openApplication'>): Promise<Context> {
    return startContext(host, {
      ...setup,
      packer: this.code,
      openApplication: (cluster, blueprint) => YarnApplication.reserve(cluster, blueprint, RUNTIME),
    });
  }
}

/** Simulated containers share the driver's heap, so a plan travels as its number. */
function sharedHeap(): CodeCarrier {
  const plans: unknown[] = [];
  return {
    pack: (plan) => Buffer.from(String(plans.push(plan) - 1)),
    unpack: async (bytes) => plans[Number(String(bytes))],
  };
}

function startJob(): never {
  throw new Error('A job in cluster mode is a script, which a simulation cannot run');
}
