import { type Parser, text } from '../../../shared/config/values.ts';
import { resolvePath } from '../../../shared/hdfs/path.ts';
import { IllegalArgumentException } from '../../../shared/protocol/exceptions.ts';
import type { Operations } from '../operation.ts';
import {
  boolean,
  byteCount,
  commaSeparated,
  constantOf,
  long,
  permission,
  replication,
} from '../parameters.ts';

const DIRECTORY_MODE = 0o755;
const UNCHANGED_TIME = -1;

const time = long({ least: UNCHANGED_TIME });
const renameOptions = commaSeparated(
  constantOf('org.apache.hadoop.fs.Options.Rename', ['NONE', 'OVERWRITE', 'TO_TRASH']),
);

const destination: Parser<string> = (path) => {
  if (path.startsWith('/')) return resolvePath('/', path);
  throw new Error(`Invalid parameter value: destination = "${path}" is not an absolute path.`);
};

export const changingOperations: Operations = {
  async 'PUT MKDIRS'({ nameNode, path, parameters }) {
    const unmasked = parameters.optional('unmaskedpermission', permission);
    const { result } = await nameNode.call('mkdirs', {
      src: path,
      masked: { perm: parameters.optional('permission', permission) ?? DIRECTORY_MODE },
      unmasked: unmasked === undefined ? undefined : { perm: unmasked },
      createParent: true,
    });
    return { boolean: result };
  },

  async 'PUT RENAME'({ nameNode, path, parameters }) {
    const paths = { src: path, dst: parameters.required('destination', destination) };
    const options = parameters.optional('renameoptions', renameOptions);
    if (!options) return { boolean: (await nameNode.call('rename', paths)).result };
    const flags = { overwriteDest: options.includes('OVERWRITE'), moveToTrash: options.includes('TO_TRASH') };
    return void (await nameNode.call('rename2', { ...paths, ...flags }));
  },

  async 'DELETE DELETE'({ nameNode, path, parameters }) {
    const recursive = parameters.optional('recursive', boolean) ?? false;
    return { boolean: (await nameNode.call('delete', { src: path, recursive })).result };
  },

  async 'POST CONCAT'({ nameNode, path, parameters }) {
    await nameNode.call('concat', {
      target: path,
      sources: parameters.required('sources', commaSeparated(text)),
    });
  },

  async 'POST TRUNCATE'({ nameNode, path, parameters, random }) {
    const newLength = parameters.required('newlength', byteCount);
    const clientName = `DFSClient_${random.bytes(8).readBigInt64BE()}`;
    return { boolean: (await nameNode.call('truncate', { src: path, newLength, clientName })).result };
  },

  async 'PUT SETREPLICATION'({ fs, nameNode, path, parameters }) {
    const wanted =
      parameters.optional('replication', replication) ??
      (await nameNode.call('getServerDefaults', {})).serverDefaults.replication;
    return { boolean: await fs.setReplication(path, wanted) };
  },

  'PUT SETOWNER'({ fs, path, parameters }) {
    const [owner, group] = [parameters.text('owner'), parameters.text('group')];
    if (!owner && !group) throw IllegalArgumentException('Both owner and group are empty.');
    return fs.setOwner(path, { owner, group });
  },

  'PUT SETPERMISSION': ({ fs, path, parameters }) =>
    fs.setMode(path, parameters.optional('permission', permission) ?? DIRECTORY_MODE),

  'PUT SETTIMES': ({ fs, path, parameters }) =>
    fs.setTimes(path, {
      modifiedMs: parameters.optional('modificationtime', time),
      accessedMs: parameters.optional('accesstime', time),
    }),
};
