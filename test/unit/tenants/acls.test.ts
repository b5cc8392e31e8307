import { expect, test } from 'vitest';
import { acl, outcome, withTenants } from './support.ts';

const START = 'user::rwx,user:eve:rw-,group::r--,other::---';

// Each starts from a folder with the ACL above, whose mask is rw-.
const changes = [
  ['modifyAclEntries', 'group:hr:--x', 0o770, 'user:eve:rw-,group::r--,group:hr:--x'],
  ['modifyAclEntries', 'mask::r--', 0o740, 'user:eve:rw-,group::r--'],
  [
    'modifyAclEntries',
    'default:user:bob:--x',
    0o760,
    'user:eve:rw-,group::r--,default:user::rwx,default:user:bob:--x,default:group::r--,default:mask::r-x,default:other::---',
  ],
  ['removeAclEntries', 'user:eve', 0o740, 'group::r--'],
  ['removeAclEntries', 'user:eve,mask:', 0o740, undefined],
  ['removeAcl', undefined, 0o740, undefined],
  ['setAcl', 'user::rw-,group::---,other::r--', 0o604, undefined],
  [
    'setAcl',
    'default:other::r--',
    0o760,
    'user:eve:rw-,group::r--,default:user::rwx,default:group::r--,default:other::r--',
  ],
];

test.each(changes)('%s %s', (method, spec, mode, entries) =>
  withTenants({}, async ({ ann }) => {
    await ann('setAcl', { src: '/ann', aclSpec: acl(START) });
    await ann(method, { src: '/ann', aclSpec: spec && acl(spec) });
    expect(await ann.getfacl('/ann')).toEqual([mode, entries ? acl(entries) : []]);
    expect((await ann.stat('/ann')).flags).toBe(entries ? 1 : 0);
  }),
);

const refusals = [
  ['removeAclEntries', 'mask:', 'mask is required and cannot be deleted.'],
  ['removeAclEntries', 'other:', 'the user, group and other entries are required.'],
  ['modifyAclEntries', 'user:bob:r--,user:bob:rw-', 'multiple entries with same scope, type and name.'],
  ['modifyAclEntries', 'other:bob:r--', 'this entry type must not have a name: other:bob:r--.'],
  ['modifyAclEntries', 'default:user::rwx', 'only directories may have a default ACL. Path: /ann/f'],
  [
    'modifyAclEntries',
    Array.from({ length: 28 }, (_, n) => `user:u${n}:r--`).join(),
    'ACL has 33 access entries, which exceeds maximum of 32.',
  ],
];

test.each(refusals)('%s refuses case %#', (method, spec, reason) =>
  withTenants({}, async ({ ann }) => {
    await ann.touch('/ann/f');
    await ann('setAcl', { src: '/ann/f', aclSpec: acl(START) });
    expect(await outcome(ann(method, { src: '/ann/f', aclSpec: acl(spec) }))).toBe(
      `AclException: Invalid ACL: ${reason} Path: /ann/f`,
    );
  }),
);

test('the mask limits named entries, and an entry that matches hides the bits of others', () =>
  withTenants({}, async ({ ann, bob, eve }) => {
    const src = '/ann/f';
    const may = async (user, mode) => (await outcome(user('checkAccess', { src, mode }))) === 'ok';
    await ann.touch(src);
    await ann('setAcl', { src, aclSpec: acl('user::rw-,user:eve:rw-,group::---,other::r--') });
    expect([await may(eve, 'READ_WRITE'), await may(bob, 'READ')]).toEqual([true, false]);
    await ann.chmod(src, 0o644);
    expect([await may(eve, 'READ'), await may(eve, 'WRITE')]).toEqual([true, false]);
  }));

test.each([
  ['true', 0o660, 0o770],
  ['false', 0o640, 0o750],
])('with POSIX inheritance %s, new inodes take the default ACL', (enabled, fileMode, folderMode) =>
  withTenants({ 'dfs.namenode.posix.acl.inheritance.enabled': enabled }, async ({ ann }) => {
    const defaults =
      'default:user::rwx,default:user:eve:rwx,default:group::r-x,default:mask::rwx,default:other::---';
    await ann('setAcl', { src: '/ann', aclSpec: acl(defaults) });
    await ann.mkdir('/ann/a/b', 0o755, { unmasked: { perm: 0o777 } });
    await ann.touch('/ann/a/b/f', 0o644, { unmasked: { perm: 0o666 } });
    expect(await ann.getfacl('/ann/a')).toEqual([folderMode, acl(`user:eve:rwx,group::r-x,${defaults}`)]);
    expect(await ann.getfacl('/ann/a/b/f')).toEqual([fileMode, acl('user:eve:rwx,group::r-x')]);
  }),
);
