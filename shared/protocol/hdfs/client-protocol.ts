import { protocol } from '../protocol.ts';
import { attributeMethods } from './client/attributes.ts';
import { readingMethods } from './client/reading.ts';
import { serverMethods } from './client/server.ts';
import { treeMethods } from './client/tree.ts';
import { pipelineMethods, writingMethods } from './client/writing.ts';

export { CreateFlag } from './client/writing.ts';

/** What clients ask of the NameNode. */
export const ClientProtocol = protocol('org.apache.hadoop.hdfs.protocol.ClientProtocol', {
  ...attributeMethods,
  ...pipelineMethods,
  ...readingMethods,
  ...serverMethods,
  ...treeMethods,
  ...writingMethods,
});
export type ClientProtocol = typeof ClientProtocol;
