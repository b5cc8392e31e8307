// The far side of `DaemonProcess`. It runs the daemon just as an embedded cluster does.
import { Configuration } from '../../../../shared/config/configuration.ts';
import type { Processes } from '../../../../shared/host/host.ts';
import { leaveHeapRoomForBuffers } from '../../../../shared/host/real/heap.ts';
import { invariant } from '../../../../shared/util/errors.ts';
import { ClusterEvents } from '../../events.ts';
import { LocalProcess } from '../../local-process.ts';
import type { Roles } from '../../node-process.ts';
import type { Role } from '../../topology.ts';
import { Machine } from '../machine.ts';
import { startersWithWeb } from '../starters.ts';
import { type DaemonEnd, openChannel, type SupervisorEnd } from './channel.ts';

type Controls = Readonly<Record<string, ((...args: never[]) => Promise<unknown>) | undefined>>;

export function serveSupervisor(): void {
  const events = new ClusterEvents();
  let node: LocalProcess<Roles[Role]> | undefined;
  let controls: Controls = {};
  let stopSupplying = (): void => {};

  const near: DaemonEnd = {
    async start({ settings, machine, ...assignment }) {
      const readKeys = new Set<string>();
      const config = new Configuration(settings, readKeys);
      const life = new Machine(machine).boot(assignment.plan);
      const host = { ...life.host, processes: reported(life.host.processes, noteGroup) };
      const supervisor = {
        referee: { serves, listens, hits, willWrite },
        settings: { reread, keep },
        events,
      };
      node = new LocalProcess<Roles[Role]>(
        { ...life, host },
        startersWithWeb[assignment.plan.role],
        { ...assignment, config },
        supervisor,
      );
      ({ controls } = await node.start());
      leaveHeapRoomForBuffers();
      return { controls: Object.keys(controls), readKeys: [...readKeys], unhonoured: config.unhonoured() };
    },
    control(name, args) {
      const control = controls[name];
      invariant(control, `the daemon has no control named ${name}`);
      return control(...(args as never[]));
    },
    impose: async (conditions) => node?.impose(conditions),
    supply(types) {
      stopSupplying();
      stopSupplying = events.watch({ types, hear: publish });
    },
  };
  const notices: (keyof SupervisorEnd)[] = ['serves', 'listens', 'publish', 'noteGroup'];
  const { serves, listens, hits, willWrite, reread, keep, publish, noteGroup } = openChannel<SupervisorEnd>(
    process,
    near,
    notices,
  );
}

function reported(processes: Processes, noteGroup: SupervisorEnd['noteGroup']): Processes {
  return {
    launch(program) {
      const child = processes.launch(program);
      noteGroup(child.pid, true);
      void child.exited.then(() => noteGroup(child.pid, false));
      return child;
    },
  };
}
