import type { Token } from '../../../shared/protocol/security.ts';
import { present } from '../../../shared/protocol/yarn/exceptions.ts';
import { decodeCredentials, encodeCredentials } from '../../../shared/yarn/credentials.ts';
import type { LiveContainer } from '../containers.ts';
import type { Context } from '../context.ts';
import type { MasterContainer } from '../state.ts';
import type { Attempt } from './attempt.ts';

/** The token that starts the container. It is good for as long as the container may stay unused. */
export function containerTokenOf(
  { host, settings, epoch, tokens }: Context,
  container: LiveContainer,
): Token {
  const { id, isMaster, application, node, grant, createdWallMs } = container;
  const { size, priority, requestId } = grant;
  return tokens.issueContainerToken({
    containerId: id,
    nmHostAddress: node.id,
    appSubmitter: application.submission.user,
    resource: size,
    expiryTimeMs: host.clock.wallMs() + settings.unusedContainerExpiryMs,
    rmIdentifier: epoch,
    priority: { priority },
    creationTimeMs: createdWallMs,
    containerType: isMaster ? 'APPLICATION_MASTER' : 'TASK',
    allocationRequestId: requestId,
  });
}

/** Has the container's node start the ApplicationMaster, with its AMRM token among the submitted credentials. */
export function launchMaster(context: Context, attempt: Attempt, container: LiveContainer): MasterContainer {
  const { key, submission, submittedWallMs } = attempt.application;
  const spec = present(submission.spec.amContainerSpec, "the ApplicationMaster's launch context");

  const credentials = decodeCredentials(spec.tokens);
  const token = context.tokens.issueAmRmToken(attempt.id);
  // A client that is itself an ApplicationMaster passes its own token on, and the new one might pick that.
  for (const [alias, { kind }] of credentials.tokens)
    if (kind === token.kind) credentials.tokens.delete(alias);
  credentials.tokens.set(token.service, token);

  const added = [
    { key: 'APPLICATION_WEB_PROXY_BASE', value: `/proxy/${key}` },
    { key: 'APP_SUBMIT_TIME_ENV', value: String(submittedWallMs) },
  ];
  const environment = [
    ...spec.environment.filter((given) => !added.some((own) => own.key === given.key)),
    ...added,
  ];
  const launchContext = { ...spec, environment, tokens: encodeCredentials(credentials) };
  const { id, node } = container;
  context.containers.noteHandedOut(attempt.application, [container]);
  node.send({ launchMaster: { launchContext, containerToken: containerTokenOf(context, container) } });
  return { key: container.key, id, nodeId: node.nodeId, nodeHttpAddress: node.httpAddress };
}
