import type { Configuration } from '../../shared/config/configuration.ts';
import type { Host } from '../../shared/host/host.ts';
import {
  formatContainerId,
  NodeManagerClient,
  SchedulerClient,
  YarnClient,
} from '../../shared/yarn/index.ts';

export type Task = { id: string; command: string; hasStarted: boolean; exitStatus?: number };

const RETRY_FOR_MS = 120_000;
const resource = { memoryMb: 1024, vcores: 1 };

/** An unmanaged ApplicationMaster that runs shell commands, on minidoop or on Apache YARN. */
export async function startTaskMaster(host: Host, config: Configuration, user: string) {
  const yarn = new YarnClient(host, { config, user, retryForMs: RETRY_FOR_MS });
  const { applicationId } = await yarn.newApplication();
  await yarn.submit({ applicationId, name: 'tasks' });
  const { amRmToken } = await yarn.waitFor(applicationId, (report) => report.amRmToken !== undefined);
  const scheduler = new SchedulerClient(host, { config, token: amRmToken, retryForMs: RETRY_FOR_MS });
  const nodes = new NodeManagerClient(host);
  await scheduler.register();

  const tasks: Task[] = [];
  const wishes = new Map();
  const ends = new Map();
  const running = scheduler.run({
    granted(container, request) {
      const { command, ended } = wishes.get(request);
      const task = { id: formatContainerId(container.id), command, hasStarted: false };
      tasks.push(task);
      ends.set(task.id, (exitStatus) => ended.resolve(Object.assign(task, { exitStatus })));
      nodes.start(container, { command }).then(
        () => Object.assign(task, { hasStarted: true }),
        () => scheduler.release(container.id),
      );
    },
    completed: (id, { exitStatus }) => ends.get(formatContainerId(id))(exitStatus),
  });

  return {
    /** One for each container that was granted. */
    tasks,
    /** Resolves when the command's container has ended, for whatever reason. */
    run(command: string): Promise<Task> {
      const request = { resource };
      const ended = Promise.withResolvers<Task>();
      wishes.set(request, { command, ended });
      scheduler.request(request);
      return Promise.race([ended.promise, running.then(() => ended.promise)]);
    },
    async finish() {
      await scheduler.finish('APP_SUCCEEDED');
      return yarn.waitFor(applicationId).finally(() => yarn.close());
    },
  };
}
