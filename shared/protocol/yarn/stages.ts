import { method, protocol } from '../protocol.ts';
import { message, required, string } from '../schema.ts';

/** minidoop's own. A job may tell the ResourceManager of each stage, and so give a fault a moment to wait for. */
export const StageProtocol = protocol('minidoop.StageProtocol', {
  beginStage: method(
    message('minidoop.BeginStageRequest', { applicationId: required(1, string), stage: required(2, string) }),
    message('minidoop.BeginStageResponse', {}),
  ),
});
