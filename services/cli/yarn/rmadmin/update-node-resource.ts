import { list } from '../../../../shared/config/values.ts';
import type { Resource } from '../../../../shared/protocol/yarn/records.ts';
import { UsageError } from '../../dfs/errors.ts';
import { type AdminCommand, MisuseError, parseNode, refuseRest } from './command.ts';

const NO_TIMEOUT = '-1';
const LARGEST_INT = 2 ** 31 - 1;
const MIB = 2 ** 20;
/** As in Hadoop, a bare number is of bytes. */
const BYTES_BY_UNIT = new Map(
  Object.entries({ '': 1, k: 1e3, M: 1e6, G: 1e9, T: 1e12, Ki: 2 ** 10, Mi: MIB, Gi: 2 ** 30, Ti: 2 ** 40 }),
);

export const updateNodeResource: AdminCommand = {
  usage:
    '[NodeID] [MemSize] [vCores] ([OvercommitTimeout]) \n\t\tor\n\t\t[NodeID] [resourcetypes] ([OvercommitTimeout]). ',
  help: 'Change what a node offers. Containers that no longer fit end after the timeout, in milliseconds, if there is one.',
  async run({ admin }, args) {
    const [node, ...rest] = args;
    if (node === undefined || rest.length < 1 || rest.length > 3)
      throw new MisuseError('Number of parameters specified for updateNodeResource is wrong.');
    const isPlain = rest.length > 1 && /^\d+$/.test(rest[0] ?? '');
    const resource = isPlain ? parseAmounts(rest.splice(0, 2)) : parseTypes(rest.shift());
    const overcommitTimeoutMs = parseInt32(rest.shift() ?? NO_TIMEOUT);
    refuseRest(rest);
    const nodes = [{ nodeId: parseNode(node), option: { resource, overcommitTimeoutMs } }];
    await (await admin()).call('updateNodeResource', { nodes });
  },
};

function parseAmounts(words: readonly string[]): Resource {
  const [memoryMb = 0, vcores = 0] = words.map(parseInt32);
  if (vcores >= 0) return { memoryMb, vcores };
  throw new UsageError(`Invalid resource value: (${memoryMb},${vcores}) for updateNodeResource.`);
}

/** `memory-mb=4Gi,vcores=2` */
function parseTypes(text = ''): Resource {
  if (!text.includes('=')) {
    throw new MisuseError(
      'Resource Types parameter specified for updateNodeResource is wrong. It should be comma-delimited key value pairs. For example, memory-mb=1024Mi,vcores=1,resource1=3Gi,resource2=2',
    );
  }
  const resource = { memoryMb: 0, vcores: 0 };
  for (const pair of list(text)) {
    const [type, amount = ''] = pair.split('=').map((part) => part.trim());
    if (type === 'memory-mb') resource.memoryMb = parseMemoryMb(amount);
    else if (type === 'vcores') resource.vcores = parseInt32(amount);
    else throw new UsageError(`Invalid resource type: ${type}. Not allowed.`);
  }
  return resource;
}

function parseMemoryMb(text: string): number {
  const [, digits, unit = ''] = /^(\d+) ?(\w*)$/.exec(text) ?? [];
  const unitBytes = BYTES_BY_UNIT.get(unit);
  if (digits === undefined || unitBytes === undefined)
    throw new UsageError(`Invalid resource value: ${text}. Unable to extract unit and actual value.`);
  const memoryMb = (Number(digits) * unitBytes) / MIB;
  if (memoryMb === 0 || memoryMb >= 1) return Math.floor(memoryMb);
  // Hadoop would leave the node with no memory at all.
  throw new UsageError(`Invalid resource value: ${text} is less than 1Mi. For megabytes, write ${digits}Mi.`);
}

function parseInt32(text: string): number {
  if (/^[+-]?\d+$/.test(text) && Math.abs(Number(text)) <= LARGEST_INT) return Number(text);
  throw new UsageError(`For input string: "${text}"`);
}
