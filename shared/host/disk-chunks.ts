import type { Disk } from './host.ts';

const CHUNK_BYTES = 1024 * 1024;

/** A file's bytes from `start`, up to `end` or as far as they go. */
export async function* chunksOf(
  disk: Disk,
  path: string,
  start = 0,
  end = Number.POSITIVE_INFINITY,
): AsyncIterable<Buffer> {
  // A named pipe has no size, and opening it would wait for ever.
  if (start >= end) return;
  const file = await disk.open(path, 'read');
  try {
    for (let position = start; position < end; position += CHUNK_BYTES) {
      const chunk = await file.read(position, Math.min(CHUNK_BYTES, end - position));
      yield chunk;
      if (chunk.length < CHUNK_BYTES) return;
    }
  } finally {
    await file.close();
  }
}
