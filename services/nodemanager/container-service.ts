import { HadoopError, InvalidToken } from '../../shared/protocol/exceptions.ts';
import {
  type ContainerFailure,
  ContainerManagementProtocol,
} from '../../shared/protocol/yarn/container-management.ts';
import { present, YarnException } from '../../shared/protocol/yarn/exceptions.ts';
import { type ContainerId, ExitStatus } from '../../shared/protocol/yarn/records.ts';
import { type Caller, type Service, service } from '../../shared/rpc/service.ts';
import {
  applicationOf,
  formatApplicationId,
  formatContainerId,
  parseAttemptId,
} from '../../shared/yarn/ids.ts';
import type { YarnTokens } from '../../shared/yarn/tokens.ts';
import type { Container } from './container/container.ts';
import type { ContainerManager } from './container-manager.ts';
import type { ShuffleService } from './shuffle/shuffle-service.ts';

const STOPPED_BY_MASTER = {
  exitStatus: ExitStatus.killedByApplicationMaster,
  diagnostics: 'Container killed by the ApplicationMaster.',
} as const;

/** What ApplicationMasters call. Each has shown an NM token, and may touch its own application's containers. */
export function containerService(
  containers: ContainerManager,
  shuffle: ShuffleService,
  tokens: YarnTokens,
  currentEpoch: () => Promise<number>,
): Service {
  const known = (containerId: ContainerId): Container => {
    const container = containers.find(containerId);
    if (container) return container;
    throw YarnException(`Container ${formatContainerId(containerId)} is not handled by this NodeManager`);
  };

  return service(ContainerManagementProtocol, {
    async startContainers({ requests }, { caller }) {
      const epoch = await currentEpoch();
      // One forged token fails the whole call, before anything has started.
      const starts = requests.map(({ containerToken, launchContext }) => {
        if (!containerToken) throw InvalidToken('Invalid ContainerToken: the request has none');
        const grant = tokens.verifyContainerToken(containerToken);
        return { containerId: present(grant.containerId, 'a container id'), grant, launchContext };
      });
      const servicesMetadata = await shuffle.metadataFor(
        starts.flatMap(({ launchContext }) => launchContext?.serviceData ?? []),
      );
      const outcomes = forEachOwned(caller, starts, ({ containerId, grant, launchContext }) => {
        containers.start(grant, launchContext, epoch);
        return containerId;
      });
      return { ...outcomes, servicesMetadata };
    },

    stopContainers({ containerIds }, { caller }) {
      const targets = containerIds.map((containerId) => ({ containerId }));
      return forEachOwned(caller, targets, ({ containerId }) => {
        known(containerId).stop(STOPPED_BY_MASTER);
        return containerId;
      });
    },

    signalToContainer({ containerId, command }, { caller }) {
      checkOwner(caller, containerId);
      known(containerId).signal(command);
      return {};
    },

    getContainerStatuses({ containerIds }, { caller }) {
      const targets = containerIds.map((containerId) => ({ containerId }));
      const { succeeded, failed } = forEachOwned(
        caller,
        targets,
        ({ containerId }) => known(containerId).status,
      );
      return { statuses: succeeded, failed };
    },
  });
}

/** A refusal concerns one container, and leaves the rest of the call alone. */
function forEachOwned<Target extends { containerId: ContainerId }, Result>(
  caller: Caller,
  targets: readonly Target[],
  act: (target: Target) => Result,
): { succeeded: Result[]; failed: ContainerFailure[] } {
  const succeeded: Result[] = [];
  const failed: ContainerFailure[] = [];
  for (const target of targets) {
    const { containerId } = target;
    try {
      checkOwner(caller, containerId);
      succeeded.push(act(target));
    } catch (error) {
      if (!(error instanceof HadoopError)) throw error;
      failed.push({ containerId, exception: { className: error.className, message: error.message } });
    }
  }
  return { succeeded, failed };
}

function checkOwner(caller: Caller, containerId: ContainerId): void {
  const callersApplication = formatApplicationId(applicationOf(parseAttemptId(caller.user)));
  if (formatApplicationId(applicationOf(containerId)) === callersApplication) return;
  throw YarnException(
    `Unauthorized request: ${formatContainerId(containerId)} is not a container of ${callersApplication}`,
  );
}
