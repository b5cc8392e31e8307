import { ConfigurationError, setting } from '../../../shared/config/configuration.ts';
import type { DaemonSetup } from '../../../shared/config/daemon.ts';
import { flag, integer } from '../../../shared/config/values.ts';
import { formatAddress } from '../../../shared/host/address.ts';
import { IOException } from '../../../shared/protocol/exceptions.ts';
import {
  AdministrationProtocol,
  RefreshReportProtocol,
} from '../../../shared/protocol/yarn/administration.ts';
import { present, YarnException } from '../../../shared/protocol/yarn/exceptions.ts';
import type { NodeId } from '../../../shared/protocol/yarn/records.ts';
import { type Service, service } from '../../../shared/rpc/service.ts';
import { asError } from '../../../shared/util/errors.ts';
import { type Access, accessDenied } from '../access.ts';
import { readExclusions } from '../admin/exclude-file.ts';
import { refreshQueues } from '../admin/queues.ts';
import { Resizer } from '../admin/resize.ts';
import type { ResourceManager } from '../resource-manager.ts';
import { NO_LABEL } from '../scheduler/partition.ts';

const NODE_KEYS = /^yarn\.resourcemanager\.nodes\.exclude-path$/;
const labelsEnabled = setting('yarn.node-labels.enabled', flag, 'true');
/** For a client that names no timeout. `yarn rmadmin` always names one. */
const graceTimeout = setting(
  'yarn.resourcemanager.nodemanager-graceful-decommission-timeout-secs',
  integer,
  '3600',
);

export function adminServices(manager: ResourceManager, setup: DaemonSetup): Service[] {
  const { context, nodes } = manager;
  const { labels, access } = context;
  const { config, rereadSettings } = setup;
  const hasLabels = config.get(labelsEnabled);
  const defaultGraceSeconds = config.get(graceTimeout);
  const resizer = new Resizer(context);
  let withoutEffect: string[] = [];

  function changeLabels(change: () => void): Record<string, never> {
    if (!hasLabels)
      throw IOException(`Node-label-based scheduling is disabled. Please check ${labelsEnabled.key}`);
    change();
    nodes.applyLabels();
    return {};
  }

  const administration = service(AdministrationProtocol, {
    async refreshQueues() {
      withoutEffect = await refreshQueues(context, rereadSettings).catch((error) => {
        throw error instanceof ConfigurationError
          ? IOException(`Failed to re-init queues : ${error.message}`)
          : error;
      });
      return {};
    },

    async refreshNodes({ type, timeoutSeconds = defaultGraceSeconds }) {
      if (type === 'FORCEFUL') {
        for (const node of nodes.decommissioning()) nodes.decommissioner.decommission(node);
      } else {
        await refreshNodes(type === 'GRACEFUL' ? timeoutSeconds : undefined);
      }
      return {};
    },

    checkForDecommissioningNodes: () => ({ nodeIds: nodes.decommissioning().map(({ nodeId }) => nodeId) }),

    getGroupsForUser: ({ user }) => ({ groups: access.person(user).groups }),

    updateNodeResource(request) {
      const updates = request.nodes.map(({ nodeId, option }) => {
        const id = present(nodeId, 'a node id');
        const node = nodes.named(nameOf(id));
        if (!node?.isInService) {
          throw YarnException(
            `Resource update get failed on all nodes due to change resource on an unrecognized node: ${formatAddress(id)}`,
          );
        }
        const { resource, overcommitTimeoutMs = -1 } = present(option, 'a size');
        const size = present(resource, 'a size');
        if (size.memoryMb < 0 || size.vcores < 0)
          throw YarnException(`The size of ${node.id} can't be negative`);
        return { node, size, overcommitTimeoutMs };
      });
      for (const { node, size, overcommitTimeoutMs } of updates)
        resizer.resize(node, size, overcommitTimeoutMs);
      return {};
    },

    addToClusterNodeLabels: (request) => changeLabels(() => labels.add(request.labels)),

    removeFromClusterNodeLabels: (request) => changeLabels(() => labels.remove(request.labels)),

    replaceLabelsOnNodes(request) {
      const ids = request.nodes.map(({ nodeId }) => present(nodeId, 'a node id'));
      const unknown = ids.filter((id) => nodes.named(nameOf(id)) === undefined);
      if (request.failOnUnknownNodes && unknown.length > 0) {
        throw IOException(
          `Failed to replace labels as there are unknown nodes:[${unknown.map(formatAddress).join(', ')}]`,
        );
      }
      const assignments = request.nodes.map(({ nodeId, labels: [label = NO_LABEL, ...others] }) => {
        const name = nameOf(present(nodeId, 'a node id'));
        if (others.length > 0)
          throw IOException(`${others.length + 1} labels specified on host=${name}, which can have only one`);
        // A daemon's name outlives its port.
        return { node: nodes.named(name)?.name ?? name, label };
      });
      return changeLabels(() => labels.assign(assignments));
    },
  });

  async function refreshNodes(graceSeconds: number | undefined): Promise<void> {
    const draft = await rereadSettings(NODE_KEYS);
    const exclusions = await readExclusions(context.host.disk, draft.config);
    nodes.decommissioner.refresh(nodes.all(), exclusions, graceSeconds);
    await draft.keep();
  }

  const report = service(RefreshReportProtocol, {
    getSettingsWithoutEffect: () => ({ settings: withoutEffect }),
  });
  return [administration, report].map((each) => forAdministrators(each, access));
}

/** As Hadoop does, it wraps each refusal in a `YarnException`. */
function forAdministrators({ protocol, handlers }: Service, access: Access): Service {
  const guarded = Object.entries(handlers).map(([name, handle]): [string, typeof handle] => [
    name,
    async (request, call) => {
      const { user } = call.caller;
      if (!access.isAdministrator(user))
        throw accessDenied(`User ${user} doesn't have permission to call '${name}'`);
      try {
        return await handle(request, call);
      } catch (error) {
        const isRefusal = error instanceof ConfigurationError || IOException.is(error);
        throw isRefusal ? YarnException(`${IOException.className}: ${asError(error).message}`) : error;
      }
    },
  ]);
  return { protocol, handlers: Object.fromEntries(guarded) };
}

/** Port 0 stands for the whole host. */
function nameOf(id: NodeId): string {
  return id.port === 0 ? id.host : formatAddress(id);
}
