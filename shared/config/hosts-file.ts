import { decodeText } from '../util/text.ts';

/** The names in a file such as that of `dfs.hosts.exclude`. White space parts them, and `#` starts a comment. */
export function parseHostsFile(content: Uint8Array): string[] {
  return decodeText(content).replace(/#.*/g, '').match(/\S+/g) ?? [];
}
