import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Attachment, isOnHdfs } from '../application/files.ts';
import { WORK_DIR_VARIABLE } from './in-container.ts';

/** For a driver in client mode, which has no container. */
const localPaths = new Map<string, string>();

export function noteLocalFiles(attachments: readonly Attachment[]): void {
  for (const file of attachments) {
    if (file.type === 'FILE' && !isOnHdfs(file)) localPaths.set(file.name, file.source);
  }
}

export const SparkFiles = {
  /** The path of a file that was shipped with the job, or of an archive's unpacked folder. */
  get(name: string): string {
    const workDir = globalThis.process.env[WORK_DIR_VARIABLE];
    const path = workDir ? join(workDir, name) : localPaths.get(name);
    if (path !== undefined && existsSync(path)) return path;
    throw new Error(
      workDir
        ? `No file or archive named ${name} was shipped with the job`
        : `No local file named ${name} was shipped with the job. In client mode, only tasks get archives and files on HDFS`,
    );
  },
};
