// What `minidoop/engine` exports.
export type { Context } from './context.ts';
export { type ContextOptions, createContext } from './edge/create-context.ts';
export { SparkFiles } from './edge/spark-files.ts';
export { JobCancelledError, JobError } from './errors.ts';
export type { EngineEvent, EngineListener, ExecutorInfo, StageInfo } from './events.ts';
export type { CustomPartitioner as Partitioner } from './plan.ts';
export { HashPartitioner, type Partitioning, RangePartitioner } from './rdd/partitioners.ts';
export type { RDD } from './rdd/rdd.ts';
export type { Stats } from './rdd/totals.ts';
export type { SortKey } from './records/order.ts';
export { StorageLevel } from './storage/level.ts';
export type { Accumulator, Broadcast } from './variables/handles.ts';
