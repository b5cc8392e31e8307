// File content never passes through the NameNode, which only names a DataNode to go to.
import { list } from '../../../shared/config/values.ts';
import { parsePath } from '../../../shared/hdfs/path.ts';
import { pickRandom } from '../../../shared/host/random.ts';
import { FileNotFoundException, IOException } from '../../../shared/protocol/exceptions.ts';
import type { DatanodeId } from '../../../shared/protocol/hdfs/types.ts';
import { type Call, encodePath, type Operations, PATH_PREFIX, Reply } from '../operation.ts';
import { boolean } from '../parameters.ts';
import { createOptions, rangeOf, validPath } from './content.ts';

const CREATE_PARAMETERS = [
  'blocksize',
  'createflag',
  'createparent',
  'overwrite',
  'permission',
  'replication',
  'unmaskedpermission',
];

export function redirectOperations(readyDataNodes: () => readonly DatanodeId[]): Operations {
  const anyNode = (call: Call): DatanodeId => {
    const node = pickRandom(call.random, readyDataNodes().filter(isAcceptedBy(call)));
    if (node) return node;
    const excluded = call.parameters.text('excludedatanodes') ?? null;
    throw IOException(
      `Failed to find datanode, suggest to check cluster health. excludeDatanodes=${excluded}`,
    );
  };

  const toLastBlock = async (call: Call): Promise<unknown> => {
    const length = await lengthOf(call);
    return redirect(call, length > 0 ? await nodeHolding(call, length - 1) : anyNode(call));
  };

  return {
    'PUT CREATE'(call) {
      // Refused here, a bad request costs its sender no upload.
      validPath(call.path);
      createOptions(call.parameters);
      return redirect(call, anyNode(call), CREATE_PARAMETERS);
    },

    async 'GET OPEN'(call) {
      const { offset } = rangeOf(call.parameters);
      const length = await lengthOf(call);
      if (length > 0 && offset >= length) {
        throw IOException(`Offset=${offset} out of the range [0, ${length}); OPEN, path=${call.path}`);
      }
      return redirect(call, length > 0 ? await nodeHolding(call, offset) : anyNode(call), [
        'length',
        'offset',
      ]);
    },

    'POST APPEND': toLastBlock,
    'GET GETFILECHECKSUM': toLastBlock,
  };
}

async function lengthOf({ nameNode, path }: Call): Promise<number> {
  const { status } = await nameNode.call('getFileInfo', { src: validPath(path) });
  if (!status) throw FileNotFoundException(`File ${path} not found.`);
  return status.length;
}

async function nodeHolding(call: Call, offset: number): Promise<DatanodeId> {
  const { locations } = await call.nameNode.call('getBlockLocations', { src: call.path, offset, length: 1 });
  const block = locations?.blocks[0];
  if (!block) throw IOException(`Block could not be located. Path=${call.path}, offset=${offset}`);
  const node = block.locations.map(({ id }) => id).find(isAcceptedBy(call));
  if (!node) throw IOException('No active and not excluded nodes contain this block');
  return node;
}

/** A client that tries again names the nodes that have failed it. */
function isAcceptedBy({ parameters }: Call): (node: DatanodeId) => boolean {
  const excluded = new Set(parameters.optional('excludedatanodes', list));
  return ({ hostName, ipAddr, xferPort, infoPort }) =>
    [hostName, ipAddr].every((host) =>
      [host, `${host}:${xferPort}`, `${host}:${infoPort}`].every((name) => !excluded.has(name)),
    );
}

function redirect(
  { fs, path, parameters }: Call,
  node: DatanodeId,
  passedOn: readonly string[] = [],
): unknown {
  const given = (name: string): string[] =>
    parameters.all(name).map((value) => `${name}=${encodeURIComponent(value)}`);
  const query = [
    `op=${parameters.op}`,
    ...['doas', 'user.name'].flatMap(given),
    // Only for clients that look for it. A DataNode asks its own NameNode, whatever a request says.
    `namenoderpcaddress=${parsePath(fs.url).authority}`,
    ...passedOn.flatMap(given),
  ];
  const location = `http://${node.hostName}:${node.infoPort}${PATH_PREFIX}${encodePath(path)}?${query.join('&')}`;
  return parameters.optional('noredirect', boolean) ? { Location: location } : new Reply(307, { location });
}
