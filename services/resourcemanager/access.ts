import { AccessControlException } from '../../shared/protocol/exceptions.ts';
import { YarnException } from '../../shared/protocol/yarn/exceptions.ts';
import { ApplicationAccess, type ApplicationRight } from '../../shared/yarn/access.ts';
import type { Application } from './applications/application.ts';
import type { Queue } from './scheduler/queue.ts';
import type { Scheduler } from './scheduler/scheduler.ts';
import type { ResourceManagerSettings } from './settings.ts';

/** Who may do what to applications and queues. Unless `yarn.acl.enable` is on, everybody may do anything. */
export class Access extends ApplicationAccess {
  constructor(
    settings: ResourceManagerSettings,
    private readonly scheduler: Scheduler,
    superuser: string,
  ) {
    super(settings, superuser);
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

  #may(user: string, wanted: ApplicationRight, { submission, queue }: Application): boolean {
    const acls = submission.spec.amContainerSpec?.acls ?? [];
    if (this.grants(user, wanted, { user: submission.user, acls })) return true;
    return queue !== undefined && this.mayAdminister(user, queue);
  }
}

/** Hadoop's ResourceManager wraps its refusals, so clients catch a `YarnException`. */
export function accessDenied(message: string): Error {
  return YarnException(`${AccessControlException.className}: ${message}`);
}
