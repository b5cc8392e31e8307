import type { Configuration } from '../../../shared/config/configuration.ts';
import { HdfsClient } from '../../../shared/hdfs/index.ts';
import type { Disk, Host } from '../../../shared/host/host.ts';
import type { Cluster } from '../../cluster/cluster.ts';
import type { Fault, Misfire } from '../../cluster/faults/fault.ts';
import type { NodeStatus } from '../../cluster/node.ts';
import type { Context, ContextSetup } from '../../engine/context.ts';

/** A running cluster, as a scenario sees it. This alone differs between a real run and a simulated one. */
export interface Testbed {
  /** The clients' machine, outside the cluster. It is revoked when the scenario ends. */
  readonly host: Host;
  readonly config: Configuration;
  readonly superuser: string;
  readonly backstage?: Backstage;
  nodes(): readonly NodeStatus[];
  /** A way to the node's files that no fault is in. */
  storageOf(node: NodeStatus): Readonly<{ disk: Disk; folder: string }>;
  fault(fault: Fault): Promise<void>;
  faults(): readonly Fault[];
  misfires(): readonly Misfire[];
  clearFaults(): Promise<void>;
  advanceClock(durationMs: number): Promise<void>;
  startContext(setup: Pick<ContextSetup, 'conf' | 'user' | 'listener'>): Promise<Context>;
}

/** What only a simulation can show and do. */
export interface Backstage {
  readonly cluster: Cluster;
  readonly tally: Tally;
  /** Told of what happens, while it is set. */
  watcher?: Readonly<{ warned(line: string): void; launching(): void }>;
  losePower(host: string): Promise<void>;
}

/** Of the races so far. */
export type Tally = { operations: number; faults: number };

/** The cluster gave a wrong answer. Neither `fails` nor `within` excuses that. */
export class Violation extends Error {
  override readonly name = 'Violation';
}

/** Long enough to ride out a restart of the NameNode. */
const CLIENT_RETRY_MS = 30_000;

/** Each step is a client of its own, with its own lease. Closing it tells the NameNode nothing, like a death. */
export async function withClient<T>(
  { host, config, superuser }: Testbed,
  user: string | undefined,
  work: (fs: HdfsClient) => Promise<T>,
): Promise<T> {
  const fs = new HdfsClient(host, { config, user: user ?? superuser, retryForMs: CLIENT_RETRY_MS });
  try {
    return await work(fs);
  } finally {
    fs.close();
  }
}

/** The daemon of that role on a machine. */
export function nodeOn(testbed: Testbed, host: string, role: NodeStatus['role']): string | undefined {
  return testbed.nodes().find((node) => node.host === host && node.role === role)?.name;
}
