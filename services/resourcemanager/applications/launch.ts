import type { Token } from '../../../shared/protocol/security.ts';
import { present } from '../../../shared/protocol/yarn/exceptions.ts';
import { decodeCredentials, encodeCredentials } from '../../../shared/yarn/credentials.ts';
import type { LiveContainer } from '../containers.ts';
import type { Context } from '../context.ts';
import type { ContainerRecord } from '../state.ts';
import type { Attempt } from './attempt.ts';

/** Hands out the token that starts the container. It is good for as long as the container may stay unused. */
export function acquire(
  { host, settings, epoch, journal, tokens, containers }: Context,
  container: LiveContainer,
): Readonly<{ record: ContainerRecord; token: Token }> {
  const { key, id, isMaster, application, node, grant, createdWallMs } = container;
  const { size, priority, requestId } = grant;
  const { name: nodeName, nodeId, httpAddress: nodeHttpAddress } = node;
  const record = {
    key,
    id,
    isMaster,
    nodeName,
    nodeId,
    nodeHttpAddress,
    size,
    priority,
    requestId,
    createdWallMs,
  };
  journal.commit({ kind: 'containerAcquired', container: record });
  containers.noteAcquired(container);
  const token = tokens.issueContainerToken({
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
  return { record, token };
}

/** Has the container's node start the ApplicationMaster, with its AMRM token among the submitted credentials. */
export function launchMaster(context: Context, attempt: Attempt, container: LiveContainer): ContainerRecord {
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
  const { record, token: containerToken } = acquire(context, container);
  container.node.send({ launchMaster: { launchContext, containerToken } });
  return { ...record };
}
