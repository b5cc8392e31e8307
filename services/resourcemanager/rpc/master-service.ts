import { ApplicationMasterProtocol } from '../../../shared/protocol/yarn/application-master.ts';
import { ApplicationAttemptNotFoundException } from '../../../shared/protocol/yarn/exceptions.ts';
import { type Call, type Service, service } from '../../../shared/rpc/service.ts';
import { parseAttemptId } from '../../../shared/yarn/ids.ts';
import type { Attempt } from '../applications/attempt.ts';
import type { ResourceManager } from '../resource-manager.ts';

export function masterService({ applications }: ResourceManager): Service {
  /** The holder of an AMRM token goes by the id of its attempt. */
  const attemptOf = ({ caller }: Call): Attempt => applications.getAttempt(parseAttemptId(caller.user));

  return service(ApplicationMasterProtocol, {
    registerApplicationMaster: (request, call) => unfinished(attemptOf(call)).register(request).greeting(),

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
