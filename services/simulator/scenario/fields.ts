// The values that steps and a race's events are made of.
import { posix } from 'node:path';
import { z } from 'zod';
import { bytes, count, milliseconds, text } from '../../cluster/faults/fault.ts';
import { MAX_NODES } from '../../cluster/topology.ts';

/** What a scenario writes is also kept in memory, to be compared with what it reads. */
const MAX_FILE_BYTES = 1024 ** 3;
export const DAY_MS = 86_400_000;

export const path = text
  .startsWith('/', 'expected an absolute path')
  .transform((typed) => posix.resolve('/', typed));
export const size = bytes.refine((sizeBytes) => sizeBytes <= MAX_FILE_BYTES, 'expected at most 1g');
export const duration = milliseconds.refine((durationMs) => durationMs <= DAY_MS, 'expected at most 24h');
export const name = z.string().regex(/^[\w-]+$/, 'expected a name of letters, digits, - and _');
export const settings = z.record(
  z.string(),
  z.union([z.string(), z.number(), z.boolean()]).transform(String),
);
export const user = text.optional().describe('The superuser by default');

export const jobFields = {
  queue: text.default('default'),
  executors: count.max(MAX_NODES).default(2),
  records: count.max(10_000_000).default(10_000),
  partitions: count.max(10_000).default(4),
  viaFiles: z.boolean().optional().describe('Saves the sums to HDFS, and checks what it reads back'),
  conf: settings.default({}),
  user,
};
