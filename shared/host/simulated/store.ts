import type { KeyValueStore } from '../host.ts';
import type { Drive } from './drive.ts';

const SCAN_BATCH_ENTRIES = 100;

/** `entries` outlives the store, as files do. */
export function simulatedStore(entries: Map<string, Buffer>, drive: Drive): KeyValueStore {
  return {
    get: (key) => drive.access(() => entries.get(key)),
    write: (changes) =>
      drive.sync(() => {
        for (const { key, value } of changes) {
          if (value) entries.set(key, Buffer.from(value));
          else entries.delete(key);
        }
      }),
    async *scan({ gte, lt }) {
      const found = [...entries]
        .filter(([key]) => key >= gte && key < lt)
        .sort(([a], [b]) => (a < b ? -1 : 1));
      while (found.length > 0) yield await drive.access(() => found.splice(0, SCAN_BATCH_ENTRIES));
    },
    async close() {},
  };
}
