import { Level } from 'level';
import { mayReject } from '../../util/promises.ts';
import type { KeyValueStore } from '../disk.ts';

const SCAN_BATCH = { entries: 1000, bytes: 4 * 1024 * 1024 };

export async function openLevelStore(path: string, durable: boolean): Promise<KeyValueStore> {
  const db = new Level<string, Buffer>(path, { valueEncoding: 'buffer' });
  await db.open();
  return {
    get: (key) => db.get(key),
    async write(changes) {
      const batch = db.batch();
      for (const { key, value } of changes) {
        if (value) batch.put(key, value);
        else batch.del(key);
      }
      await batch.write({ sync: durable });
    },
    async *scan(range) {
      const iterator = db.iterator({ ...range, highWaterMarkBytes: SCAN_BATCH.bytes });
      try {
        for (let next = iterator.nextv(SCAN_BATCH.entries); ;) {
          const entries = await next;
          if (entries.length === 0) return;
          // LevelDB reads on in its own thread while the caller works on these.
          next = iterator.nextv(SCAN_BATCH.entries);
          mayReject(next);
          yield entries;
        }
      } finally {
        await iterator.close();
      }
    },
    close: () => db.close(),
  };
}
