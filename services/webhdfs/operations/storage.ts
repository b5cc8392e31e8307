import { IllegalArgumentException } from '../../../shared/protocol/exceptions.ts';
import { NO_QUOTA, QUOTA_UNCHANGED } from '../../../shared/protocol/hdfs/client/quotas.ts';
import { contentSummaryJson, quotasJson, storagePolicyJson } from '../json.ts';
import type { Operations } from '../operation.ts';
import { constantOf, long } from '../parameters.ts';

const quota = long({ least: NO_QUOTA });
const storageType = constantOf('org.apache.hadoop.fs.StorageType', [
  'RAM_DISK',
  'SSD',
  'DISK',
  'ARCHIVE',
  'PROVIDED',
  'NVDIMM',
]);

export const quotaOperations: Operations = {
  'GET GETCONTENTSUMMARY': async ({ nameNode, path }) => ({
    ContentSummary: contentSummaryJson((await nameNode.call('getContentSummary', { path })).summary),
  }),

  async 'GET GETQUOTAUSAGE'({ nameNode, path }) {
    const { usage } = await nameNode.call('getQuotaUsage', { path });
    return { QuotaUsage: { fileAndDirectoryCount: usage.fileAndDirectoryCount, ...quotasJson(usage) } };
  },

  async 'PUT SETQUOTA'({ nameNode, path, parameters }) {
    await nameNode.call('setQuota', {
      path,
      nameQuota: parameters.optional('namespacequota', quota) ?? QUOTA_UNCHANGED,
      spaceQuota: parameters.optional('storagespacequota', quota) ?? QUOTA_UNCHANGED,
    });
  },

  async 'PUT SETQUOTABYSTORAGETYPE'({ nameNode, path, parameters }) {
    await nameNode.call('setQuota', {
      path,
      nameQuota: QUOTA_UNCHANGED,
      spaceQuota: parameters.optional('storagespacequota', quota) ?? QUOTA_UNCHANGED,
      storageType: parameters.required('storagetype', storageType),
    });
  },
};

export const storagePolicyOperations: Operations = {
  async 'GET GETALLSTORAGEPOLICY'({ nameNode }) {
    const { policies } = await nameNode.call('getStoragePolicies', {});
    return { BlockStoragePolicies: { BlockStoragePolicy: policies.map(storagePolicyJson) } };
  },

  'GET GETSTORAGEPOLICY': async ({ nameNode, path }) => ({
    BlockStoragePolicy: storagePolicyJson((await nameNode.call('getStoragePolicy', { src: path })).policy),
  }),

  async 'PUT SETSTORAGEPOLICY'({ nameNode, path, parameters }) {
    const policyName = parameters.text('storagepolicy');
    if (!policyName) throw IllegalArgumentException('Storage policy name is empty.');
    await nameNode.call('setStoragePolicy', { src: path, policyName });
  },

  async 'POST UNSETSTORAGEPOLICY'({ nameNode, path }) {
    await nameNode.call('unsetStoragePolicy', { src: path });
  },
};
