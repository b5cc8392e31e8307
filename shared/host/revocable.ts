import type { Clock, Connection, Disk, DiskFile, Host, KeyValueStore, Network, Processes } from './host.ts';
import { Lifetime } from './lifetime.ts';

export type Revocable = Readonly<{
  host: Host;
  /** Like `kill -9`. Resolves when ports, files and child processes are free for a successor. */
  revoke(): Promise<void>;
  /** Like `kill -STOP`: connections stay open, but nothing runs. The monotonic clock stands still too. */
  pause(): void;
  resume(): void;
}>;

type Stalls = { totalMs: number; sinceMs: number };

/** A Host that can be taken away: its sockets die, and its timers and pending promises never settle. */
export function revocable(parent: Host): Revocable {
  const life = new Lifetime();
  const stalls: Stalls = { totalMs: 0, sinceMs: 0 };
  const host: Host = {
    clock: clockFor(life, parent.clock, stalls),
    random: parent.random,
    network: networkFor(life, parent.network),
    disk: diskFor(life, parent.disk),
    processes: processesFor(life, parent.processes),
    log: parent.log,
    intercept: parent.intercept,
    openStore: (path) => life.perform(async () => storeFor(life, await parent.openStore(path))),
  };
  return {
    host,
    revoke: () => life.end(),
    pause() {
      if (!life.paused) stalls.sinceMs = parent.clock.monotonicMs();
      life.pause();
    },
    resume() {
      if (life.paused) stalls.totalMs += parent.clock.monotonicMs() - stalls.sinceMs;
      life.resume();
    },
  };
}

function clockFor(life: Lifetime, clock: Clock, stalls: Stalls): Clock {
  const monotonicMs = (): number => clock.monotonicMs() - stalls.totalMs;
  return {
    monotonicMs,
    wallMs: () => clock.wallMs(),
    defer: (action) => clock.defer(life.guard(action)),
    after(delayMs, action) {
      if (!life.alive) return { cancel() {} };
      let stalledMs = stalls.totalMs;
      let isCancelled = false;
      const fire = life.guard(() => {
        if (isCancelled) return;
        if (stalls.totalMs > stalledMs) {
          stalledMs = stalls.totalMs;
          timer = clock.after(dueMs - monotonicMs(), fire);
        } else {
          letGo();
          action();
        }
      });
      const dueMs = monotonicMs() + delayMs;
      let timer = clock.after(delayMs, fire);
      const cancel = (): void => {
        isCancelled = true;
        letGo();
        timer.cancel();
      };
      const letGo = life.hold(cancel);
      return { cancel };
    },
  };
}

function networkFor(life: Lifetime, network: Network): Network {
  return {
    hostname: network.hostname,
    ip: network.ip,
    listen: (port, accept) =>
      life.perform(async () => {
        const listener = await network.listen(port, (connection) => {
          life.guard(accept)(connectionFor(life, connection));
        });
        life.hold(() => listener.close());
        return listener;
      }),
    connect(address) {
      if (!life.alive) return new Promise(() => {});
      return life.watch(network.connect(address).then((connection) => connectionFor(life, connection)));
    },
  };
}

function connectionFor(life: Lifetime, connection: Connection): Connection {
  if (!life.alive) connection.destroy();
  const letGo = life.hold(() => connection.destroy());
  let mayBeHalfOpen = false;
  let isHeldBack = false;
  return {
    remoteIp: connection.remoteIp,
    receive(receiver) {
      const deliver = life.guard((chunk: Buffer) => receiver.data(chunk));
      const readOn = life.guard(() => isHeldBack || connection.resume());
      connection.receive({
        data(chunk) {
          deliver(chunk);
          if (!life.paused) return;
          connection.pause();
          readOn();
        },
        closed: life.guard((error) => {
          if (!mayBeHalfOpen) letGo();
          receiver.closed(error);
        }),
      });
    },
    write: (bytes) => connection.write(bytes),
    drained: () => life.watch(connection.drained()),
    pause() {
      isHeldBack = true;
      connection.pause();
    },
    resume() {
      isHeldBack = false;
      connection.resume();
    },
    allowHalfOpen() {
      mayBeHalfOpen = true;
      connection.allowHalfOpen();
    },
    end() {
      if (mayBeHalfOpen) letGo();
      connection.end();
    },
    destroy() {
      letGo();
      connection.destroy();
    },
    peerIsOwner: () => life.watch(connection.peerIsOwner()),
  };
}

function diskFor(life: Lifetime, disk: Disk): Disk {
  return {
    open: (path, mode) => life.perform(async () => fileFor(life, await disk.open(path, mode))),
    readFile: (path) => life.perform(() => disk.readFile(path)),
    writeFile: (path, data) => life.perform(() => disk.writeFile(path, data)),
    makeDirectory: (path) => life.perform(() => disk.makeDirectory(path)),
    list: (path) => life.perform(() => disk.list(path)),
    stat: (path) => life.perform(() => disk.stat(path)),
    rename: (from, to) => life.perform(() => disk.rename(from, to)),
    remove: (path) => life.perform(() => disk.remove(path)),
    symlink: (target, path) => life.perform(() => disk.symlink(target, path)),
    setMode: (path, mode) => life.perform(() => disk.setMode(path, mode)),
    syncDirectory: (path) => life.perform(() => disk.syncDirectory(path)),
    unpack: (...request) => life.perform(() => disk.unpack(...request)),
    space: (path) => life.perform(() => disk.space(path)),
  };
}

function fileFor(life: Lifetime, file: DiskFile): DiskFile {
  return {
    read: (position, length) => life.perform(() => file.read(position, length)),
    readNow: (position, length) => file.readNow(position, length),
    write: (position, chunks) => life.perform(() => file.write(position, chunks)),
    truncate: (sizeBytes) => life.perform(() => file.truncate(sizeBytes)),
    sync: () => life.perform(() => file.sync()),
    close: closerFor(life, file),
  };
}

function storeFor(life: Lifetime, store: KeyValueStore): KeyValueStore {
  return {
    get: (key) => life.perform(() => store.get(key)),
    write: (changes) => life.perform(() => store.write(changes)),
    scan: (range) => ({
      [Symbol.asyncIterator]() {
        const batches = store.scan(range)[Symbol.asyncIterator]();
        return { next: () => life.perform(() => batches.next()), return: batches.return?.bind(batches) };
      },
    }),
    close: closerFor(life, store),
  };
}

function closerFor(life: Lifetime, resource: { close(): Promise<void> }): () => Promise<void> {
  const letGo = life.hold(() => resource.close());
  return () =>
    life.perform(() => {
      letGo();
      return resource.close();
    });
}

function processesFor(life: Lifetime, processes: Processes): Processes {
  return {
    launch(program) {
      if (!life.alive) return { pid: 0, exited: new Promise(() => {}), signal() {}, tree: async () => [] };
      const child = processes.launch(program);
      const letGo = life.hold(() => {
        child.signal('SIGKILL');
        return child.exited;
      });
      return {
        ...child,
        exited: life.watch(child.exited.finally(letGo)),
        tree: () => life.watch(child.tree()),
      };
    },
  };
}
