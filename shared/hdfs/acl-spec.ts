// ACL entries, and their spelling in `setfacl` and WebHDFS: `user:alice:rw-,default:group::r-x`.
import { HadoopIllegalArgumentException } from '../protocol/exceptions.ts';

/** In the order of their rwx bits. */
export const RIGHTS = ['---', '--x', '-w-', '-wx', 'r--', 'r-x', 'rw-', 'rwx'] as const;
export type Rights = (typeof RIGHTS)[number];

const TYPES = ['user', 'group', 'mask', 'other'] as const;

export type AclEntry = Readonly<{
  /** A directory hands its default entries down to what is made in it. */
  scope: 'access' | 'default';
  type: (typeof TYPES)[number];
  /** Absent for the owner, the owning group, the mask and others. */
  name?: string;
  rights: Rights;
}>;

/** Takes the lowest three bits. */
export function rightsOf(bits: number): Rights {
  return RIGHTS[bits & 7] as Rights;
}

/** Entries that are to be removed are spelt without rights. */
export function parseAclSpec(spec: string, { withRights = true } = {}): AclEntry[] {
  return spec
    .split(',')
    .filter((entry) => entry !== '')
    .map((entry) => parseEntry(entry, withRights));
}

export function formatAclEntry({ scope, type, name = '', rights }: AclEntry): string {
  return `${scope === 'default' ? 'default:' : ''}${type}:${name}:${rights}`;
}

/** Adds what the mode holds to the entries that the NameNode reports. */
export function wholeAcl(mode: number, entries: readonly AclEntry[]): AclEntry[] {
  const access = entries.filter(({ scope }) => scope === 'access');
  return [
    { scope: 'access', type: 'user', rights: rightsOf(mode >> 6) },
    ...access,
    { scope: 'access', type: access.length > 0 ? 'mask' : 'group', rights: rightsOf(mode >> 3) },
    { scope: 'access', type: 'other', rights: rightsOf(mode) },
    ...entries.filter(({ scope }) => scope === 'default'),
  ];
}

function parseEntry(text: string, withRights: boolean): AclEntry {
  const malformed = (): Error => HadoopIllegalArgumentException(`Invalid <aclSpec> : ${text}`);
  const fields = text.split(':');
  while (fields.at(-1) === '') fields.pop();
  const scope = fields[0] === 'default' ? 'default' : 'access';
  const [typeField, name, rightsField, surplus] = fields.slice(scope === 'default' ? 1 : 0);

  if (typeField === undefined) throw malformed();
  const type = TYPES.find((known) => known === typeField.toLowerCase());
  if (!type) throw HadoopIllegalArgumentException(`Invalid type of acl in <aclSpec> :${text}`);
  if (withRights !== (rightsField !== undefined)) throw malformed();
  const rights = RIGHTS.find((known) => known === (rightsField ?? '---'));
  if (!rights) throw HadoopIllegalArgumentException(`Invalid permission in <aclSpec> : ${text}`);
  if (surplus !== undefined) throw malformed();
  return { scope, type, ...(name && { name }), rights };
}
