import type { Disk } from '../../../shared/host/host.ts';
import { FileNotFoundException } from '../../../shared/protocol/exceptions.ts';
import { hasCode } from '../../../shared/util/errors.ts';

/** The names in the file of `dfs.hosts.exclude`. White space parts them, and `#` starts a comment. */
export async function readExcludeFile(disk: Disk, path: string): Promise<string[]> {
  if (path === '') return [];
  try {
    const content = (await disk.readFile(path)).toString();
    return content.replace(/#.*/g, '').match(/\S+/g) ?? [];
  } catch (error) {
    throw hasCode(error, 'ENOENT') ? FileNotFoundException(`${path} (No such file or directory)`) : error;
  }
}
