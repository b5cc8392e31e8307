import { parseHostsFile } from '../../../shared/config/hosts-file.ts';
import type { Disk } from '../../../shared/host/host.ts';
import { FileNotFoundException } from '../../../shared/protocol/exceptions.ts';
import { hasCode } from '../../../shared/util/errors.ts';

/** The names in the file of `dfs.hosts.exclude`. */
export async function readExcludeFile(disk: Disk, path: string): Promise<string[]> {
  if (path === '') return [];
  try {
    return parseHostsFile(await disk.readFile(path));
  } catch (error) {
    throw hasCode(error, 'ENOENT') ? FileNotFoundException(`${path} (No such file or directory)`) : error;
  }
}
