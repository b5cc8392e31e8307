import type { Content } from '../../../shared/formats/input.ts';
import type { OpenOptions } from '../../../shared/hdfs/index.ts';
import { existingFile, type Item } from './item.ts';

const SMALL_FILE_BYTES = 256 * 1024;

export type { Content };

/** A small file is read here and now, so that looking ahead over many of them overlaps their reads. */
export async function openContent(item: Item, options?: OpenOptions): Promise<Content> {
  const { fs, path } = existingFile(item);
  const reader = await fs.open(path, options);
  if (reader.length > SMALL_FILE_BYTES) return reader.chunks();
  const pieces: Buffer[] = [];
  for await (const piece of reader.chunks()) pieces.push(piece);
  return joined(pieces);
}

export async function* joined(...parts: (Iterable<Buffer> | Content)[]): Content {
  for (const part of parts) yield* part;
}
