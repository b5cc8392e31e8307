import { NodeNotRegisteredException, YarnException } from '../../../shared/protocol/yarn/exceptions.ts';
import { type NodeSession, NodeTrackerProtocol } from '../../../shared/protocol/yarn/node-tracker.ts';
import { type Call, type Service, service } from '../../../shared/rpc/service.ts';
import type { ResourceManager } from '../resource-manager.ts';
import { NodeLink } from './node-link.ts';

export function trackerService(manager: ResourceManager): Service {
  const { epoch, settings } = manager.context;
  const linksByDaemon = new Map<string, NodeLink>();
  let sessionsOpened = 0;

  function linkOf(session: NodeSession, { caller }: Call): NodeLink {
    const link = linksByDaemon.get(caller.user);
    if (session.epoch === epoch && link?.sessionId === session.id && link.node.lostBecause === undefined)
      return link;
    throw NodeNotRegisteredException(`${caller.user} has no session ${session.id} with this ResourceManager`);
  }

  return service(NodeTrackerProtocol, {
    register(registration, { caller }) {
      const { memoryMb } = registration.capability;
      if (memoryMb < settings.minimumMb) {
        throw YarnException(
          `${caller.user} offers ${memoryMb} MB, less than the ${settings.minimumMb} MB of yarn.scheduler.minimum-allocation-mb`,
        );
      }
      linksByDaemon.get(caller.user)?.close('it registered again');
      const link = new NodeLink(manager, ++sessionsOpened, registration, caller);
      linksByDaemon.set(caller.user, link);
      return { session: { epoch, id: link.sessionId } };
    },

    async heartbeat({ session, acknowledgedSequence, containersUtilization }, call) {
      const link = linkOf(session, call);
      link.node.containersUtilization = containersUtilization;
      return { epoch, commands: await link.heartbeat(acknowledgedSequence, call.caller) };
    },

    reportLogs({ session, applicationId, succeeded }, call) {
      const { node } = linkOf(session, call);
      manager.applications.find(applicationId)?.logs.settle(node, succeeded);
      return {};
    },

    reportContainers({ session, statuses }, call) {
      manager.nodes.takeStatuses(linkOf(session, call).node, statuses);
      return {};
    },
  });
}
