import { accessList } from '../../shared/config/access-list.ts';
import { AccessControlException } from '../../shared/protocol/exceptions.ts';
import { YarnException } from '../../shared/protocol/yarn/exceptions.ts';
import type { Application } from './applications/application.ts';
import type { Person } from './scheduler/policy.ts';
import type { Queue } from './scheduler/queue.ts';
import type { Scheduler } from './scheduler/scheduler.ts';
import type { ResourceManagerSettings } from './settings.ts';

/** Who may do what to applications and queues. Unless `yarn.acl.enable` is on, everybody may do anything. */
export class Access {
  constructor(
    private readonly settings: ResourceManagerSettings,
    private readonly scheduler: Scheduler,
    private readonly superuser: string,
  ) {}

  person(user: string): Person {
    return { user, groups: this.settings.groups.get(user) ?? [] };
  }

  isAdministrator(user: string): boolean {
    return user === this.superuser || this.settings.administrators(this.person(user));
  }

  mayAdminister(user: string, queue: Queue): boolean {
    return (
      !this.settings.aclsEnabled || this.scheduler.policy.permits(this.person(user), 'administer', queue)
    );
  }

  maySubmit(user: string, queue: Queue): boolean {
    return (
      this.mayAdminister(user, queue) || this.scheduler.policy.permits(this.person(user), 'submit', queue)
    );
  }

  mayView(user: string, application: Application): boolean {
    return this.#may(user, 'APPACCESS_VIEW_APP', application);
  }

  mayModify(user: string, application: Application): boolean {
    return this.#may(user, 'APPACCESS_MODIFY_APP', application);
  }

  #may(
    user: string,
    wanted: 'APPACCESS_VIEW_APP' | 'APPACCESS_MODIFY_APP',
    application: Application,
  ): boolean {
    const { submission, queue } = application;
    if (!this.settings.aclsEnabled || user === submission.user || this.isAdministrator(user)) return true;
    const granted = submission.spec.amContainerSpec?.acls.find(({ accessType }) => accessType === wanted);
    if (granted !== undefined && accessList(granted.acl)(this.person(user))) return true;
    return queue !== undefined && this.mayAdminister(user, queue);
  }
}

/** Hadoop's ResourceManager wraps its refusals, so clients catch a `YarnException`. */
export function accessDenied(message: string): Error {
  return YarnException(`${AccessControlException.className}: ${message}`);
}
