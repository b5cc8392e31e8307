export type { Hdfs } from '../../shared/hdfs/edge/hdfs.ts';
export type { HdfsClient } from '../../shared/hdfs/index.ts';
export { HadoopError } from '../../shared/protocol/exceptions.ts';
export type { AuditEvent, AuditQuery } from '../namenode/index.ts';
export type { RunningCluster } from './edge/embedded.ts';
export type { ClusterOptions } from './edge/options.ts';
export type { ClusterStatus } from './edge/status.ts';
export { startCluster } from './edge/throw-away.ts';
export type { FaultRequest as Fault } from './faults/fault.ts';
