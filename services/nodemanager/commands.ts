import type { Logger } from '../../shared/host/host.ts';
import type { StartContainerRequest } from '../../shared/protocol/yarn/container-management.ts';
import { present } from '../../shared/protocol/yarn/exceptions.ts';
import type { NodeCommand } from '../../shared/protocol/yarn/node-tracker.ts';
import { type ContainerStatus, ExitStatus } from '../../shared/protocol/yarn/records.ts';
import { asError } from '../../shared/util/errors.ts';
import type { YarnTokens } from '../../shared/yarn/tokens.ts';
import type { ContainerManager } from './container-manager.ts';

/** Carries out what the ResourceManager orders. */
export class Commands {
  constructor(
    private readonly log: Logger,
    private readonly containers: ContainerManager,
    private readonly tokens: YarnTokens,
    private readonly report: (status: ContainerStatus) => void,
  ) {}

  obey(command: NodeCommand, epoch: number): void {
    const { sequence, launchMaster, killContainer, signalContainer, finishApplication } = command;
    try {
      if (launchMaster) this.#launchMaster(launchMaster, epoch);
      if (finishApplication) this.containers.finishApplication(finishApplication);
      if (signalContainer) this.containers.find(signalContainer.containerId)?.signal(signalContainer.command);
      if (killContainer) {
        const { containerId, ...outcome } = killContainer;
        this.containers.find(containerId)?.stop(outcome);
      }
    } catch (err) {
      this.log.error({ err, sequence }, 'could not carry out a command');
    }
  }

  #launchMaster({ containerToken, launchContext }: StartContainerRequest, epoch: number): void {
    const grant = this.tokens.verifyContainerToken(present(containerToken, 'a container token'));
    try {
      this.containers.start(grant, launchContext, epoch);
    } catch (error) {
      const { containerId } = grant;
      const diagnostics = asError(error).message;
      this.report({ containerId, state: 'C_COMPLETE', exitStatus: ExitStatus.unset, diagnostics });
    }
  }
}
