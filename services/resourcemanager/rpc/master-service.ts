import { ApplicationMasterProtocol } from '../../../shared/protocol/yarn/application-master.ts';
import { ApplicationAttemptNotFoundException } from '../../../shared/protocol/yarn/exceptions.ts';
import { RESOURCE_TYPES } from '../../../shared/protocol/yarn/resource-types.ts';
import { type Call, type Service, service } from '../../../shared/rpc/service.ts';
import { parseAttemptId } from '../../../shared/yarn/ids.ts';
import type { Attempt } from '../applications/attempt.ts';
import { maximumSize } from '../requests.ts';
import type { ResourceManager } from '../resource-manager.ts';

export function masterService({ context, applications }: ResourceManager): Service {
  /** The holder of an AMRM token goes by the id of its attempt. */
  const attemptOf = ({ caller }: Call): Attempt => applications.getAttempt(parseAttemptId(caller.user));

  return service(ApplicationMasterProtocol, {
    registerApplicationMaster(request, call) {
      const attempt = unfinished(attemptOf(call));
      attempt.register(request);
      return {
        maximumCapability: maximumSize(context.settings),
        queue: attempt.claimant.queue.path,
        resourceTypes: RESOURCE_TYPES,
        schedulerResourceTypes: ['MEMORY'] as const,
      };
    },

    allocate: (request, call) => unfinished(attemptOf(call)).hearFromMaster().allocate(request),

    finishApplicationMaster(request, call) {
      const attempt = attemptOf(call);
      // A finished attempt is repeating a call whose answer was lost.
      if (attempt.state !== 'FINISHED') unfinished(attempt).unregister(request);
      return { isUnregistered: true };
    },
  });
}

function unfinished(attempt: Attempt): Attempt {
  if (!attempt.isOver) return attempt;
  throw ApplicationAttemptNotFoundException(
    `Application attempt ${attempt.key} is ${attempt.state}: ${attempt.diagnostics}`,
  );
}
