import type { Revocable } from '../../../shared/host/revocable.ts';
import type { Machine } from '../../../shared/host/simulated/machine.ts';
import { sleep } from '../../../shared/host/time.ts';
import { DatanodeProtocol, type ReplicaReport } from '../../../shared/protocol/hdfs/datanode-protocol.ts';
import {
  InconsistentFSStateException,
  UnregisteredNodeException,
} from '../../../shared/protocol/hdfs/exceptions.ts';
import type { Answer, Request } from '../../../shared/protocol/protocol.ts';
import { serveRpc } from '../../../shared/rpc/server.ts';
import { type Caller, service } from '../../../shared/rpc/service.ts';
import { daemonVerifier } from '../../../shared/rpc/tokens.ts';

export const SECRET = Buffer.from('secret');
export const NAMENODE_PORT = 8022;
const HEARTBEAT_INTERVAL_MS = 3000;

type Commands = Answer<DatanodeProtocol, 'heartbeat'>;

type Session = Request<DatanodeProtocol, 'register'> & {
  caller: Caller;
  replicas: Map<number, ReplicaReport & { storageId: string }>;
  deleted: number[];
  corrupt: number[];
  failedCopies: number[];
  reportedInFull: boolean;
  commands: PromiseWithResolvers<Commands>;
};

/** Records what DataNodes say, and passes on the commands that a test gives it. */
export class FakeNameNode {
  readonly sessions = new Map<string, Session>();
  #process: Revocable | undefined;

  constructor(private readonly machine: Machine) {}

  node(name: string) {
    const session = this.sessions.get(name);
    if (!session) throw new Error(`${name} has not registered`);
    return session;
  }

  command(name: string, commands: Partial<Commands>) {
    this.node(name).commands.resolve({ epoch: 2, ...commands });
  }

  async stop() {
    await this.#process?.revoke();
  }

  async start(clusterId = 'cluster') {
    this.sessions.clear();
    this.#process = this.machine.boot('nn1');
    const { host } = this.#process;
    const sessionOf = (caller: Caller) => {
      const session = this.sessions.get(caller.user);
      if (session?.caller !== caller) throw UnregisteredNodeException(caller.user);
      return session;
    };
    const handlers = service(DatanodeProtocol, {
      register: (request, { caller }) => {
        if ((request.clusterId ?? clusterId) !== clusterId)
          throw InconsistentFSStateException('Another cluster');
        const lists = { deleted: [], corrupt: [], failedCopies: [] };
        const state = {
          caller,
          replicas: new Map(),
          reportedInFull: false,
          commands: Promise.withResolvers<Commands>(),
        };
        this.sessions.set(caller.user, { ...request, ...lists, ...state });
        return { clusterId, poolId: 'pool', epoch: 2, heartbeatIntervalMs: HEARTBEAT_INTERVAL_MS };
      },
      heartbeat: async (_, { caller }) => {
        const session = sessionOf(caller);
        const commands = await Promise.race([
          session.commands.promise,
          sleep(host.clock, HEARTBEAT_INTERVAL_MS),
        ]);
        if (commands) session.commands = Promise.withResolvers<void>();
        return commands ?? { epoch: 2 };
      },
      reportReplicas: (report, { caller }) => {
        const session = sessionOf(caller);
        for (const { storageId, replicas } of report.storages) {
          for (const replica of replicas) session.replicas.set(replica.blockId, { ...replica, storageId });
        }
        for (const blockId of report.deletedBlockIds) session.replicas.delete(blockId);
        session.deleted.push(...report.deletedBlockIds);
        session.corrupt.push(...report.corruptBlockIds);
        session.failedCopies.push(...report.failedCopyBlockIds);
        session.reportedInFull ||= report.endsFullReport;
        return {};
      },
    });
    await serveRpc(host, {
      port: NAMENODE_PORT,
      services: [handlers],
      auth: { tokens: daemonVerifier(SECRET) },
    });
  }
}
