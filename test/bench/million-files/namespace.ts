// The namespace that is measured: one folder of files, each with one block.
export const FOLDER_NAME = 'files';
export const REPLICATION = 3;
export const SECRET = Buffer.from('benchmark');
export const SUPERUSER = 'hadoop';

export function fileName(index: number): string {
  return `part-${String(index).padStart(7, '0')}`;
}

export function blockOf(index: number) {
  return { blockId: 2 ** 30 + 1 + index, generationStamp: 1001 + index, numBytes: 100 };
}
