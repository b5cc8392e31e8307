// minidoop/hdfs
export type { ClusterLocator } from '../../config/edge/client-config.ts';
export { HadoopError } from '../../protocol/exceptions.ts';
export type * from '../index.ts';
export { type ConnectOptions, connect } from './connect.ts';
export type { Hdfs, ReadStreamOptions } from './hdfs.ts';
