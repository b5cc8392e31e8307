import { setting } from '../../../shared/config/configuration.ts';
import { decimal } from '../../../shared/config/values.ts';
import type { FileSystem } from './file-system.ts';
import { formatTime } from './format.ts';
import type { Shell } from './shell.ts';

const intervalMinutes = setting('fs.trash.interval', decimal, '0');

/** The NameNode's setting wins over the client's. */
export async function trashIntervalMs(shell: Shell, fs: FileSystem): Promise<number> {
  return (await fs.trashIntervalMs()) || shell.environment.config.get(intervalMinutes) * 60_000;
}

/** FsShell tells of the trash only in its log, which goes to standard error. */
export function trashLogLine(message: string, level: 'INFO' | 'WARN' = 'INFO'): string {
  return `${formatTime(Date.now())} ${level} fs.TrashPolicyDefault: ${message}\n`;
}
