import type { reopeningMethods } from '../../../shared/protocol/hdfs/client/reopening.ts';
import { append } from './append.ts';
import { concat } from './concat.ts';
import { existingFile } from './lookup.ts';
import { atMostOnce, type Operations } from './operation.ts';
import { truncate } from './truncate.ts';

export const reopeningOperations: Operations<typeof reopeningMethods> = {
  append: (context, request) => atMostOnce(context, () => append(context, request)),

  truncate: (context, request) => ({ result: truncate(context, request) }),

  concat: (context, request) =>
    atMostOnce(context, () => {
      concat(context, request);
      return {};
    }),

  recoverLease(context, { src, clientName }) {
    context.safeMode.refuse(`Cannot recover the lease of ${src}`);
    const file = existingFile(context, src);
    if (file.writer) context.permissions.check(file, 'WRITE');
    return { result: context.leaseRecovery.recover(file, { clientName }) };
  },
};
