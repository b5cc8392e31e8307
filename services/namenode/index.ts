import { posix } from 'node:path';
import { masterAddresses } from '../../shared/config/addresses.ts';
import { formatAddress } from '../../shared/host/address.ts';
import type { Address, Host } from '../../shared/host/host.ts';
import type { Journal } from '../../shared/journal/journal.ts';
import { openLocalJournal } from '../../shared/journal/local-journal.ts';
import { Outbox } from '../../shared/journal/outbox.ts';
import { hostUntilFailure, supervise } from '../../shared/journal/supervisor.ts';
import type { DatanodeId } from '../../shared/protocol/hdfs/types.ts';
import { FairCallQueue, readCallQueueSettings } from '../../shared/rpc/fair-call-queue.ts';
import { ProxyUsers } from '../../shared/rpc/proxy-users.ts';
import { serveRpc } from '../../shared/rpc/server.ts';
import { daemonVerifier } from '../../shared/rpc/tokens.ts';
import { AuditLog, type AuditQuery, type AuditSetup } from './audit/audit-log.ts';
import { audited } from './audit/audited.ts';
import type { AuditEvent } from './audit/event.ts';
import { type Bean, beansOf } from './beans.ts';
import { dataNodeService } from './datanodes/service.ts';
import { type Edit, stateMachine } from './edits/index.ts';
import { setExcluded } from './exclusion.ts';
import { createNameNode, type NameNode } from './namenode.ts';
import { clientService } from './operations/index.ts';
import { readSettings } from './settings.ts';
import { emptyState } from './state/state.ts';
import { blocksOf, type NameNodeSummary, summarize } from './summary.ts';
import { startTrashEmptier } from './trash-emptier.ts';

export type { AuditEvent, AuditQuery };

export type NameNodeSetup = AuditSetup &
  Readonly<{
    /** Asked before the first client is let in, and at each `reviewSafeMode`. */
    prolongsSafeMode?(): boolean;
  }>;

type Addresses = Readonly<{ address: Address; serviceAddress: Address }>;

export type RunningNameNode = Addresses &
  Readonly<{
    /** Resolves when it is out of safe mode. */
    writable: Promise<void>;
    reviewSafeMode(): void;
    summary(): NameNodeSummary;
    beans(): Bean[];
    /** Those that may be given blocks. */
    readyDataNodes(): DatanodeId[];
    /** Undefined unless the path is a file's. `nodes` are the names of the DataNodes with a good replica. */
    blocksOf(path: string): Readonly<{ id: number; nodes: string[] }>[] | undefined;
    /** Takes a DataNode's name or host. Resolves once begun: its `adminState` in the summary tells the rest. */
    decommission(node: string): Promise<void>;
    recommission(node: string): Promise<void>;
    audit(query?: AuditQuery): AuditEvent[];
    /** How often each command of the audit log has been given since this start. */
    operationCounts: ReadonlyMap<string, number>;
    /** For the admin API. It only reads, as no user, and leaves no line in the audit log. */
    inspect<T>(answer: (nameNode: NameNode) => T): T;
  }>;

type Serving = Addresses & Readonly<{ nameNode: NameNode; journal: Journal<Edit> }>;

export async function startNameNode(host: Host, setup: NameNodeSetup): Promise<RunningNameNode> {
  const configured = {
    address: setup.config.get(masterAddresses.nameNode),
    serviceAddress: setup.config.get(masterAddresses.nameNodeForDataNodes),
  };
  const auditLog = new AuditLog(host, setup);
  const current = await supervise<Serving>(host, (ownHost, predecessor) =>
    serve(ownHost, setup, auditLog, predecessor ?? configured),
  );
  const exclude = async (node: string, isExcluded: boolean): Promise<void> => {
    const { nameNode, journal } = current();
    setExcluded(nameNode, node, isExcluded);
    await journal.whenDurable();
  };
  return {
    address: current().address,
    serviceAddress: current().serviceAddress,
    get writable() {
      return current().nameNode.safeMode.left;
    },
    reviewSafeMode: () => reviewSafeMode(current().nameNode, setup),
    audit: (query) => auditLog.query(query),
    operationCounts: auditLog.counts,
    inspect: (answer) => answer(current().nameNode),
    decommission: (node) => exclude(node, true),
    recommission: (node) => exclude(node, false),
    blocksOf: (path) => blocksOf(current().nameNode, path),
    summary: () => summarize(current().nameNode),
    beans: () => beansOf(current().nameNode, formatAddress(current().address)),
    readyDataNodes: () => current().nameNode.topology.ready.map(({ id }) => id),
  };
}

function reviewSafeMode({ safeMode }: NameNode, { prolongsSafeMode }: NameNodeSetup): void {
  safeMode.prolong(prolongsSafeMode?.() ?? false);
}

async function serve(
  host: Host,
  setup: NameNodeSetup,
  auditLog: AuditLog,
  { address, serviceAddress }: Addresses,
): Promise<Serving> {
  const settings = readSettings(setup.config);
  const state = emptyState(host.clock);
  const journal = await openLocalJournal(host, stateMachine(state), {
    path: posix.join(setup.dataDir, 'journal'),
  });
  const coreHost = hostUntilFailure(host, journal);
  const nameNode = createNameNode(coreHost, setup, settings, state, journal);
  reviewSafeMode(nameNode, setup);
  startTrashEmptier(coreHost, nameNode);
  await nameNode.decommissioner
    .readExcludeFile()
    .catch((err) => host.log.warn({ err }, 'Could not read the file of dfs.hosts.exclude'));
  const outbox = new Outbox(journal);

  const queueSettings = readCallQueueSettings(setup.config, address.port, settings.handlerCount);
  const forClients = await serveRpc(host, {
    port: address.port,
    services: [outbox.guard(audited(clientService(nameNode), nameNode, auditLog))],
    auth: { simple: true, proxyUsers: new ProxyUsers(setup.config) },
    queue: queueSettings && new FairCallQueue(host.clock, queueSettings),
  });
  const forDataNodes = await serveRpc(host, {
    port: serviceAddress.port,
    services: [outbox.guard(dataNodeService(nameNode))],
    auth: { tokens: daemonVerifier(setup.secret) },
  });
  return { nameNode, journal, address: forClients.address, serviceAddress: forDataNodes.address };
}
