export { HdfsClient, type HdfsClientOptions } from './client.ts';
export type * from './types.ts';
