import type { Logger } from '../../../shared/host/host.ts';
import { StageProtocol } from '../../../shared/protocol/yarn/stages.ts';
import { type Service, service } from '../../../shared/rpc/service.ts';

export function stageService(log: Logger): Service {
  return service(StageProtocol, {
    beginStage: ({ applicationId, stage }, { caller }) => {
      log.info({ applicationId, stage, user: caller.user }, 'a stage begins');
      return {};
    },
  });
}
