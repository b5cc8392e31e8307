import type { Socket } from 'node:net';
import type { Connection } from '../network.ts';

/** How much may wait in our memory before a writer is told to hold on. */
const WINDOW_BYTES = 1024 * 1024;
/** How long a closing socket waits for its peer to take the last bytes. */
const LINGER_MS = 30_000;

export function socketConnection(socket: Socket): Connection {
  let failure: Error | undefined;
  let room: PromiseWithResolvers<void> | undefined;
  let ending = false;
  const closed = Promise.withResolvers<void>();

  const wakeWriter = (): void => {
    room?.resolve();
    room = undefined;
  };
  const hasRoom = (): boolean => !socket.writable || socket.writableLength < WINDOW_BYTES;
  const uncork = (): void => socket.uncork();

  socket.on('drain', wakeWriter);
  socket.on('error', (error) => {
    failure ??= error;
  });
  socket.on('close', () => {
    wakeWriter();
    closed.resolve();
  });

  return {
    remoteIp: socket.remoteAddress ?? 'unknown',
    receive(receiver) {
      socket.on('data', (chunk: Buffer) => ending || receiver.data(chunk));
      closed.promise.then(() => receiver.closed(failure));
    },
    write(bytes) {
      if (!socket.writable) return true;
      if (socket.writableCorked === 0) {
        socket.cork();
        process.nextTick(uncork);
      }
      socket.write(bytes);
      return hasRoom();
    },
    async drained() {
      if (hasRoom()) return;
      room ??= Promise.withResolvers<void>();
      await room.promise;
    },
    pause: () => void (ending || socket.pause()),
    resume: () => void socket.resume(),
    allowHalfOpen() {
      socket.allowHalfOpen = true;
      socket.on('end', () => closed.resolve());
    },
    end() {
      ending = true;
      // Closing with input unread would reset the connection, and the peer could lose our last bytes.
      socket
        .resume()
        .end()
        .setTimeout(LINGER_MS, () => socket.destroy());
      wakeWriter();
    },
    destroy: () => void socket.destroy(),
    peerIsOwner: async () => (await import('./peer-user.ts')).peerIsOwner(socket),
  };
}
