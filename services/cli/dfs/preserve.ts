import { wholeAcl } from '../../../shared/hdfs/acl-spec.ts';
import { UsageError } from './errors.ts';
import { hdfsOf } from './file-system.ts';
import type { ExistingItem, Item } from './item.ts';

/** `cp -p` names each by its first letter. */
const ATTRIBUTES = ['times', 'owner', 'permissions', 'acl', 'xattrs'] as const;
export type Attribute = (typeof ATTRIBUTES)[number];

export const BASIC_ATTRIBUTES: readonly Attribute[] = ['times', 'owner', 'permissions'];

export function parseAttributes(letters: string): Attribute[] {
  return [...letters].map((letter) => {
    const attribute = ATTRIBUTES.find((name) => name.startsWith(letter.toLowerCase()));
    if (!attribute) throw new UsageError(`No attribute for ${letter}`);
    return attribute;
  });
}

export async function preserve(
  attributes: readonly Attribute[],
  source: ExistingItem,
  target: Item,
): Promise<void> {
  const { status } = source;
  const { fs, path } = target;
  if (attributes.includes('times')) await fs.setTimes(path, status);
  if (attributes.includes('owner')) await fs.setOwner(path, status);
  if (attributes.includes('permissions') || attributes.includes('acl')) await fs.setMode(path, status.mode);
  if (attributes.includes('acl') && status.hasAcl) {
    const { entries } = await hdfsOf(source, 'ACLs').acls.get(source.path);
    await hdfsOf(target, 'ACLs').acls.set(path, wholeAcl(status.mode, entries));
  }
  if (attributes.includes('xattrs')) {
    for (const [name, value] of await hdfsOf(source, 'xattrs').xattrs.get(source.path)) {
      await hdfsOf(target, 'xattrs').xattrs.set(path, name, value);
    }
  }
}
