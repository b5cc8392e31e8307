import { Duplex } from 'node:stream';
import type { Clock, Connection } from '../../host/host.ts';
import { IdleTimer } from '../../host/time.ts';
import type { RequestLines } from './request-lines.ts';

/** A connection as the Node stream that an HTTP server reads from. It closes when left idle. */
export function streamOf(connection: Connection, clock: Clock, idleMs: number, lines: RequestLines): Duplex {
  const stream = new Duplex({
    allowHalfOpen: false,
    read: () => connection.resume(),
    write(chunk: Buffer, _encoding, written) {
      idle.touch();
      if (connection.write(chunk)) written();
      else connection.drained().then(() => written());
    },
    final(ended) {
      connection.end();
      ended();
    },
    destroy(error, destroyed) {
      idle.cancel();
      connection.end();
      destroyed(error);
    },
  });
  const idle = new IdleTimer(clock, idleMs, () => stream.destroy());

  connection.receive({
    data(chunk) {
      idle.touch();
      if (!stream.push(lines.escape(chunk, stream.readableLength === 0))) connection.pause();
    },
    closed: () => stream.destroy(),
  });
  return Object.assign(stream, { remoteAddress: connection.remoteIp });
}
