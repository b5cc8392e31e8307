import type { Quotas } from '../../../../shared/hdfs/quotas.ts';
import type { StorageType } from '../../../../shared/protocol/hdfs/types.ts';
import { LONG_MAX } from '../../../../shared/protocol/schema.ts';
import { parseArguments, takeOption } from '../../dfs/arguments.ts';
import { UsageError } from '../../dfs/errors.ts';
import { expand } from '../../dfs/item.ts';
import { reasonOf, type ToolContext } from '../tool.ts';
import { type AdminCommand, NumberFormatError, parseAmount } from './command.ts';

const TYPES: readonly StorageType[] = ['SSD', 'DISK', 'ARCHIVE', 'PROVIDED', 'NVDIMM'];
/** As a quota, this clears it. */
const NO_LIMIT = -1;

type Change = (quotas: Quotas, path: string) => Promise<void>;

export const quotaCommands: Record<string, AdminCommand> = {
  '-setQuota': {
    usage: '[-setQuota <quota> <dirname>...<dirname>]',
    run(context, args) {
      const [amount = '', ...paths] = parseArguments(args, { least: 2 }).operands;
      return applyToAll(context, 'setQuota', paths, limitNames(parseAmount(amount)));
    },
  },
  '-clrQuota': {
    usage: '[-clrQuota <dirname>...<dirname>]',
    run: (context, args) =>
      applyToAll(context, 'clrQuota', parseArguments(args, { least: 1 }).operands, limitNames(NO_LIMIT)),
  },
  '-setSpaceQuota': {
    usage: '[-setSpaceQuota <quota> [-storageType <storagetype>] <dirname>...<dirname>]',
    run(context, args) {
      const [amount = '', ...paths] = parseArguments(args, { least: 2 }).operands;
      const change = limitSpace(parseSpace(amount), takeOption(paths, '-storageType'));
      return applyToAll(context, 'setSpaceQuota', paths, change);
    },
  },
  '-clrSpaceQuota': {
    usage: '[-clrSpaceQuota [-storageType <storagetype>] <dirname>...<dirname>]',
    run(context, args) {
      const { options, operands } = parseArguments(args, { options: ['storageType'], least: 1 });
      return applyToAll(context, 'clrSpaceQuota', operands, limitSpace(NO_LIMIT, options.storageType));
    },
  },
};

function limitNames(count: number): Change {
  if (count < 1 && count !== NO_LIMIT) throw invalid(` ${count} and ${BigInt(LONG_MAX) - 1n}`);
  return (quotas, path) => quotas.set(path, { names: count === NO_LIMIT ? null : count });
}

function limitSpace(bytes: number, typeName: string | undefined): Change {
  const spaceBytes = bytes === NO_LIMIT ? null : bytes;
  if (typeName === undefined) {
    if (bytes < NO_LIMIT) throw invalid(` ${BigInt(LONG_MAX) - 1n} and ${bytes}`);
    return (quotas, path) => quotas.set(path, { spaceBytes });
  }
  const type = parseType(typeName);
  if (bytes < 1 && bytes !== NO_LIMIT) throw invalid(`${bytes}`);
  return (quotas, path) => quotas.setForType(path, type, spaceBytes);
}

function invalid(values: string): UsageError {
  return new UsageError(`Invalid values for quota :${values}`);
}

function parseSpace(text: string): number {
  try {
    return parseAmount(text);
  } catch (error) {
    throw error instanceof NumberFormatError
      ? new UsageError(`"${text}" is not a valid value for a quota.`)
      : error;
  }
}

function parseType(name: string): StorageType {
  const type = TYPES.find((candidate) => candidate === name.toUpperCase());
  if (type) return type;
  if (/^RAM_DISK$/i.test(name)) throw new UsageError("Don't support Quota for storage type : RAM_DISK");
  throw new UsageError(
    `Storage type ${name} is not available. Available storage types are [${TYPES.join(', ')}]`,
  );
}

/** Goes on after a pattern has failed. As in Hadoop, one that matches nothing is no failure. */
async function applyToAll(
  { hdfs, fail }: ToolContext,
  commandName: string,
  patterns: readonly string[],
  change: Change,
): Promise<number> {
  let exitCode = 0;
  for (const pattern of patterns) {
    try {
      const fs = await hdfs(pattern);
      for (const { path } of await expand(fs, pattern, true)) await change(fs.quotas, path);
    } catch (error) {
      exitCode = fail(-1, `${commandName}: ${reasonOf(error)}`);
    }
  }
  return exitCode;
}
