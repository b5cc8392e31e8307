import { codecOfFile, gunzip } from '../../../../shared/formats/codecs.ts';
import { Input } from '../../../../shared/formats/input.ts';
import type { Content } from '../content.ts';

const MAGIC_BYTES = 3;

/** Tells the format by the first bytes, or else by the end of the name. Anything else passes as it is. */
export async function* decodeForReading(content: Content, path: string): Content {
  const input = new Input(content);
  try {
    const magic = (await input.peek(MAGIC_BYTES)).toString('latin1');
    if (magic.startsWith('\x1f\x8b')) yield* gunzip(input.rest());
    else if (magic === 'SEQ') yield* (await import('./sequence-file.ts')).sequenceFileAsText(input);
    else if (magic === 'Obj') yield* (await import('./avro.ts')).avroAsJson(input.rest());
    else yield* (magic.length > 1 && codecOfFile(path)?.(input.rest())) || input.rest();
  } finally {
    await input.close();
  }
}
