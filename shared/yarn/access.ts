import { accessList, type Person } from '../config/access-list.ts';
import { type Settings, setting } from '../config/configuration.ts';
import { groupMapping } from '../config/groups.ts';
import { flag } from '../config/values.ts';
import type { ContainerLaunchContext } from '../protocol/yarn/records.ts';

export const accessSettings = {
  aclsEnabled: setting('yarn.acl.enable', flag, 'false'),
  administrators: setting('yarn.admin.acl', accessList, '*'),
  groups: groupMapping,
} as const;

export type ApplicationRight = 'APPACCESS_VIEW_APP' | 'APPACCESS_MODIFY_APP';
export type Ownership = Readonly<{ user: string; acls: ContainerLaunchContext['acls'] }>;

/** Who may do what to an application, as far as a node can tell too. Queues have their own lists. */
export class ApplicationAccess {
  constructor(
    protected readonly settings: Settings<typeof accessSettings>,
    private readonly superuser: string,
  ) {}

  person(user: string): Person {
    return { user, groups: this.settings.groups.get(user) ?? [] };
  }

  isAdministrator(user: string): boolean {
    return user === this.superuser || this.settings.administrators(this.person(user));
  }

  /** An application whose owner is not known is for administrators alone. */
  grants(user: string, wanted: ApplicationRight, ownership: Ownership | undefined): boolean {
    if (!this.settings.aclsEnabled || user === ownership?.user || this.isAdministrator(user)) return true;
    const granted = ownership?.acls.find(({ accessType }) => accessType === wanted);
    return granted !== undefined && accessList(granted.acl)(this.person(user));
  }
}
