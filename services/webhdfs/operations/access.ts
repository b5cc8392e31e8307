import { text } from '../../../shared/config/values.ts';
import { formatAclEntry, type Rights } from '../../../shared/hdfs/acl-spec.ts';
import { decodeXAttrValue, encodeXAttrValue } from '../../../shared/hdfs/xattr-codec.ts';
import type { Operations } from '../operation.ts';
import { commaSeparated, constantOf, matching } from '../parameters.ts';
import { domain } from '../settings.ts';

const STICKY_BIT = 0o1000;

const fsAction = matching(domain('[r-][w-][x-]'));
const encoding = constantOf('org.apache.hadoop.fs.XAttrCodec', ['TEXT', 'HEX', 'BASE64']);
const setFlags = commaSeparated(constantOf('org.apache.hadoop.fs.XAttrSetFlag', ['CREATE', 'REPLACE']));

export const aclOperations: Operations = {
  'GET CHECKACCESS': ({ fs, path, parameters }) =>
    fs.access(path, parameters.required('fsaction', fsAction) as Rights),

  async 'GET GETACLSTATUS'({ fs, path }) {
    const { owner, group, mode, entries } = await fs.acls.get(path);
    const stickyBit = (mode & STICKY_BIT) !== 0;
    return {
      AclStatus: {
        entries: entries.map(formatAclEntry),
        group,
        owner,
        permission: mode.toString(8),
        stickyBit,
      },
    };
  },

  'PUT SETACL': ({ fs, path, parameters }) => fs.acls.set(path, parameters.required('aclspec', text)),
  'PUT MODIFYACLENTRIES': ({ fs, path, parameters }) =>
    fs.acls.modify(path, parameters.required('aclspec', text)),
  'PUT REMOVEACLENTRIES': ({ fs, path, parameters }) =>
    fs.acls.remove(path, parameters.required('aclspec', text)),
  'PUT REMOVEDEFAULTACL': ({ fs, path }) => fs.acls.removeDefaults(path),
  'PUT REMOVEACL': ({ fs, path }) => fs.acls.removeAll(path),
};

export const xattrOperations: Operations = {
  async 'GET GETXATTRS'({ fs, path, parameters }) {
    const codec = parameters.required('encoding', encoding);
    const found = await fs.xattrs.get(path, parameters.all('xattr.name'));
    return {
      XAttrs: [...found].map(([name, value]) => ({
        name,
        value: value.length > 0 ? encodeXAttrValue(value, codec) : null,
      })),
    };
  },

  // JSON within a string, as Hadoop has it.
  'GET LISTXATTRS': async ({ fs, path }) => ({ XAttrNames: JSON.stringify(await fs.xattrs.list(path)) }),

  'PUT SETXATTR'({ fs, path, parameters }) {
    const name = parameters.required('xattr.name', text);
    const flags = parameters.required('flag', setFlags);
    const value = parameters.text('xattr.value');
    const options = { create: flags.includes('CREATE'), replace: flags.includes('REPLACE') };
    return fs.xattrs.set(path, name, value && decodeXAttrValue(value), options);
  },

  'PUT REMOVEXATTR': ({ fs, path, parameters }) =>
    fs.xattrs.remove(path, parameters.required('xattr.name', text)),
};
