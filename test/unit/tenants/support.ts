import { ACTIONS } from '../../../shared/protocol/hdfs/client/acls.ts';
import { createRequest, withNameNode } from '../namenode/rig.ts';

/** Entries from `user:bob:r-x,default:mask::rwx`. */
export function acl(spec) {
  return spec.split(',').map((text) => {
    const [type, name, rwx = '---'] = text.replace('default:', '').split(':');
    const bits = Number.parseInt(rwx.replace(/[rwx]/g, '1').replaceAll('-', '0'), 2);
    const scope = text.startsWith('default:') ? 'DEFAULT' : 'ACCESS';
    return { scope, type: type.toUpperCase(), permissions: ACTIONS[bits], ...(name ? { name } : {}) };
  });
}

function actor(call) {
  return Object.assign(call, {
    mkdir: (src, perm, more) => call('mkdirs', { src, masked: { perm }, createParent: true, ...more }),
    touch: (src, perm = 0o644, more = {}) =>
      call('create', createRequest(src, { masked: { perm }, ...more })),
    chmod: (src, perm) => call('setPermission', { src, permission: { perm } }),
    open: (src) => call('getBlockLocations', { src, offset: 0, length: 1 }),
    remove: (src) => call('delete', { src, recursive: true }),
    stat: async (src) => (await call('getFileInfo', { src })).status,
    async getfacl(src) {
      const { result } = await call('getAclStatus', { src });
      return [result.permission.perm, result.entries];
    },
  });
}

/** `/ann` belongs to ann:staff, with mode 755. Bob is in staff too, and Eve in no group. */
export function withTenants(set, body) {
  const groups = { 'hadoop.user.group.static.mapping.overrides': 'ann=staff,ops;bob=staff;sue=supergroup' };
  return withNameNode({ nodes: 0, set: { ...groups, ...set } }, async (rig) => {
    const [root, ann, bob, eve, sue] = ['hadoop', 'ann', 'bob', 'eve', 'sue'].map((user) =>
      actor(rig.as(user, { retryForMs: 60_000 })),
    );
    await root.mkdir('/ann', 0o755);
    await root('setOwner', { src: '/ann', username: 'ann', groupname: 'staff' });
    await body({ rig, root, ann, bob, eve, sue });
  });
}

/** `Name: message` of a failure, or `ok`. */
export function outcome(call) {
  return call.then(() => 'ok', String);
}
