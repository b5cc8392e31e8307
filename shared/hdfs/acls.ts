import { ACTIONS, type FsAction, type AclEntry as WireEntry } from '../protocol/hdfs/client/acls.ts';
import { type AclEntry, parseAclSpec, RIGHTS, type Rights, rightsOf } from './acl-spec.ts';
import { MODE_BITS } from './status.ts';
import { Topic } from './topic.ts';

/** Entries, or their spelling in `setfacl`, such as `user:alice:rw-,default:group::r-x`. */
export type AclSpec = string | readonly AclEntry[];

export type AclStatus = Readonly<{
  owner: string;
  group: string;
  mode: number;
  /** Without the access entries that `mode` holds: the owner's, the mask and others'. */
  entries: readonly AclEntry[];
}>;

export class Acls extends Topic {
  async get(path: string): Promise<AclStatus> {
    const { result } = await this.nameNode.call('getAclStatus', { src: this.resolve(path) });
    const { owner, group, permission, entries } = result;
    return { owner, group, mode: (permission?.perm ?? 0) & MODE_BITS, entries: entries.map(fromWire) };
  }

  /** Replaces the ACL. It needs entries for the owner, the group and others. */
  async set(path: string, spec: AclSpec): Promise<void> {
    await this.nameNode.call('setAcl', { src: this.resolve(path), aclSpec: toWire(spec) });
  }

  /** Adds or changes these entries, and keeps the rest. */
  async modify(path: string, spec: AclSpec): Promise<void> {
    await this.nameNode.call('modifyAclEntries', { src: this.resolve(path), aclSpec: toWire(spec) });
  }

  /** As text, the entries have no rights: `user:alice,default:group:staff`. */
  async remove(path: string, spec: AclSpec): Promise<void> {
    const aclSpec = toWire(spec, { withRights: false });
    await this.nameNode.call('removeAclEntries', { src: this.resolve(path), aclSpec });
  }

  async removeDefaults(path: string): Promise<void> {
    await this.nameNode.call('removeDefaultAcl', { src: this.resolve(path) });
  }

  /** Leaves only the mode. */
  async removeAll(path: string): Promise<void> {
    await this.nameNode.call('removeAcl', { src: this.resolve(path) });
  }
}

export function toAction(rights: Rights): FsAction {
  const action = ACTIONS[RIGHTS.indexOf(rights)];
  if (!action) throw new TypeError(`Rights are spelt like r-x, not "${rights}"`);
  return action;
}

function toWire(spec: AclSpec, spelling?: { withRights: boolean }): WireEntry[] {
  const entries = typeof spec === 'string' ? parseAclSpec(spec, spelling) : spec;
  return entries.map(({ scope, type, name, rights }) => ({
    scope: scope.toUpperCase() as WireEntry['scope'],
    type: type.toUpperCase() as WireEntry['type'],
    name,
    permissions: toAction(rights),
  }));
}

function fromWire({ scope, type, name, permissions }: WireEntry): AclEntry {
  return {
    scope: scope.toLowerCase() as AclEntry['scope'],
    type: type.toLowerCase() as AclEntry['type'],
    ...(name && { name }),
    rights: rightsOf(ACTIONS.indexOf(permissions)),
  };
}
