import { Readable } from 'node:stream';
import type { Clock, Timer } from '../../../../shared/host/host.ts';
import type { ClusterEvents, EventType } from '../../events.ts';
import { Refusal } from '../../refusal.ts';

const MAX_READERS = 32;
const MAX_BACKLOG_BYTES = 1024 * 1024;
/** Well within the time after which the server closes an idle connection. */
const KEEP_ALIVE_MS = 15_000;

/** Server-sent events. A reader that falls behind loses some, and is told how many in their place. */
export function streamEvents(events: ClusterEvents, types: readonly EventType[], clock: Clock): Readable {
  if (events.watcherCount >= MAX_READERS) {
    throw new Refusal('busy', `At most ${MAX_READERS} event streams can be open at once`);
  }
  let hasRoom = true;
  let droppedCount = 0;

  const stream = new Readable({
    highWaterMark: MAX_BACKLOG_BYTES,
    read() {
      const count = droppedCount;
      hasRoom = true;
      droppedCount = 0;
      if (count > 0) send('dropped', { count });
    },
    destroy(error, destroyed) {
      unwatch();
      timer.cancel();
      destroyed(error);
    },
  });

  function send(type: string, event: object): void {
    if (hasRoom) hasRoom = stream.push(`event: ${type}\ndata: ${JSON.stringify(event)}\n\n`);
    else droppedCount++;
  }

  function keepAlive(): Timer {
    if (hasRoom) hasRoom = stream.push(':\n\n');
    return clock.after(KEEP_ALIVE_MS, () => {
      timer = keepAlive();
    });
  }

  const unwatch = events.watch({ types, hear: send });
  // The first one sends the headers, by which a client knows that it is heard.
  let timer = keepAlive();
  return stream;
}
