import { message, optional, repeated } from '../schema.ts';
import { ContainerId, ResourceRequest } from './records.ts';

const PreemptionContainer = message('hadoop.yarn.PreemptionContainerProto', { id: optional(1, ContainerId) });

const PreemptionResourceRequest = message('hadoop.yarn.PreemptionResourceRequestProto', {
  resource: optional(1, ResourceRequest),
});

/** What the ResourceManager wants back. It kills the containers if they are still needed after a wait. */
export const PreemptionMessage = message('hadoop.yarn.PreemptionMessageProto', {
  strictContract: optional(
    1,
    message('hadoop.yarn.StrictPreemptionContractProto', { containers: repeated(1, PreemptionContainer) }),
  ),
  /** Giving up any containers worth `resources` saves the ones that are named. */
  contract: optional(
    2,
    message('hadoop.yarn.PreemptionContractProto', {
      resources: repeated(1, PreemptionResourceRequest),
      containers: repeated(2, PreemptionContainer),
    }),
  ),
});
