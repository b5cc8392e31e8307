import { wrongArgument } from '../arguments.ts';
import type { FileContent, FileData, FileWriter } from '../types.ts';

export function bytesOf(data: FileData): Uint8Array {
  if (typeof data === 'string') return Buffer.from(data);
  if (!ArrayBuffer.isView(data)) throw wrongArgument('Data', 'text or bytes', data);
  return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
}

/** The content is checked first, because opening may empty the file. */
export async function writeAndClose(open: () => Promise<FileWriter>, content: FileContent): Promise<void> {
  const parts = isSequence(content) ? content : [bytesOf(content)];
  // A stream that fails while the file opens would take the process down. Reading it throws the same error.
  if (typeof parts === 'object' && 'on' in parts && typeof parts.on === 'function')
    parts.on('error', () => {});
  const writer = await open();
  try {
    for await (const part of parts) await writer.write(part);
    await writer.close();
  } catch (error) {
    writer.abort();
    throw error;
  }
}

function isSequence(content: FileContent): content is Exclude<FileContent, FileData> {
  if (typeof content !== 'object' || content === null || ArrayBuffer.isView(content)) return false;
  return Symbol.iterator in content || Symbol.asyncIterator in content;
}
