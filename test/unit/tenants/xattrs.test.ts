import { expect, test } from 'vitest';
import { acl, outcome, withTenants } from './support.ts';

const src = '/ann/f';

function xattr(fullName, value) {
  const [namespace, ...rest] = fullName.split('.');
  return {
    namespace: namespace.toUpperCase(),
    name: rest.join('.'),
    ...(value ? { value: Buffer.from(value) } : {}),
  };
}

const set = (user, name, value, flag = 3) =>
  outcome(user('setXAttr', { src, xAttr: xattr(name, value), flag }));

test('xattrs and ACLs outlive a restart, and each user sees their own namespaces', () =>
  withTenants({}, async ({ rig, root, ann }) => {
    await ann.touch(src);
    await ann('modifyAclEntries', { src, aclSpec: acl('user:eve:r--') });
    await set(ann, 'user.a', [0, 255]);
    await set(ann, 'user.gone');
    await set(root, 'trusted.b');
    await ann('removeXAttr', { src, xAttr: xattr('user.gone') });
    await rig.restart();
    expect((await ann('getXAttrs', { src })).xAttrs).toEqual([xattr('user.a', [0, 255])]);
    expect((await root('listXAttrs', { src })).xAttrs.map(({ name }) => name)).toEqual(['b', 'a']);
    expect(await ann.getfacl(src)).toEqual([0o644, acl('user:eve:r--,group::r--')]);
  }));

test('flags, namespaces, permissions and limits are held', () =>
  withTenants({ 'dfs.namenode.fs-limits.max-xattrs-per-inode': '1' }, async ({ root, ann, bob }) => {
    await ann.touch(src);
    expect(await set(ann, 'user.a', '', 2)).toContain('does not exist. The CREATE flag must be specified.');
    expect(await set(ann, 'user.a', 'x'.repeat(16_383))).toBe('ok');
    expect(await set(ann, 'user.a', 'x'.repeat(16_384))).toContain('is 16384, but the total size is 16385');
    expect(await set(ann, 'user.a', '', 1)).toContain('already exists. The REPLACE flag must be specified.');
    expect(await set(ann, 'user.b')).toContain('would exceed limit of 1');
    expect(await set(bob, 'user.a')).toContain('user=bob, access=WRITE');
    expect(await set(ann, 'trusted.a')).toContain("User doesn't have permission for xattr: trusted.a");
    expect(await set(root, 'system.a')).toContain("User doesn't have permission for xattr: system.a");
    expect(await outcome(ann('getXAttrs', { src, xAttrs: [xattr('user.b')] }))).toMatch(
      /^XAttrNotFoundException/,
    );
  }));

test('a file can be closed to the superuser for good', () =>
  withTenants({}, async ({ root, ann }) => {
    const mark = 'security.hdfs.unreadable.by.superuser';
    await ann.touch(src);
    await set(ann, mark);
    expect(await outcome(ann.open(src))).toBe('ok');
    expect(await outcome(root.open(src))).toContain('the superuser is not allowed to perform this operation');
    expect(await outcome(root('removeXAttr', { src, xAttr: xattr(mark) }))).toContain('can not be deleted');
  }));
