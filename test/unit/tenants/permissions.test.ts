import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { ACTIONS } from '../../../shared/protocol/hdfs/client/acls.ts';
import { outcome, withTenants } from './support.ts';

const denied = (user, access, inode) =>
  `AccessControlException: Permission denied: user=${user}, access=${access}, inode=${inode}`;
const HOME = '"/ann":ann:staff:drwxr-xr-x';
const FILE = '"/ann/f":ann:staff:-rw-r-----';
const PRIVATE = '"/ann/private":ann:staff:drwx------';
const NOT_OWNER = 'AccessControlException: Permission denied. user=bob is not the owner of inode=/ann/f';

const cases = [
  ['reading as the group', ({ bob }) => bob.open('/ann/f'), 'ok'],
  ['reading as another', ({ eve }) => eve.open('/ann/f'), denied('eve', 'READ', FILE)],
  [
    'block tokens with a status',
    ({ eve }) => eve('getLocatedFileInfo', { src: '/ann/f', needBlockToken: true }),
    denied('eve', 'READ', FILE),
  ],
  ['traversal', ({ bob }) => bob.stat('/ann/private/missing'), denied('bob', 'EXECUTE', PRIVATE)],
  [
    'opening beyond a closed folder',
    ({ bob }) => bob.open('/ann/private/g'),
    denied('bob', 'EXECUTE', PRIVATE),
  ],
  [
    'opening what is missing there',
    ({ bob }) => bob.open('/ann/private/missing'),
    'FileNotFoundException: File does not exist: /ann/private/missing',
  ],
  ['traversal in the supergroup', ({ sue }) => sue.open('/ann/private/g'), 'ok'],
  [
    'a status beneath a file',
    ({ ann }) => ann.stat('/ann/f/x'),
    'AccessControlException: /ann/f (is not a directory)',
  ],
  ['the same as the superuser', ({ root }) => root.stat('/ann/f/x'), 'ok'],
  [
    'listing',
    ({ bob }) => bob('getListing', { src: '/ann/private', startAfter: Buffer.alloc(0), needLocation: false }),
    denied('bob', 'READ_EXECUTE', PRIVATE),
  ],
  ['creating', ({ bob }) => bob.touch('/ann/a/b'), denied('bob', 'WRITE', HOME)],
  ['making a folder', ({ bob }) => bob.mkdir('/ann/a/b', 0o755), denied('bob', 'WRITE', HOME)],
  ['making a folder that exists', ({ bob }) => bob.mkdir('/ann/private', 0o755), 'ok'],
  ['deleting', ({ bob }) => bob.remove('/ann/f'), denied('bob', 'WRITE', HOME)],
  ['renaming from', ({ bob }) => bob('rename', { src: '/ann/f', dst: '/g' }), denied('bob', 'WRITE', HOME)],
  [
    'renaming to',
    ({ ann }) => ann('rename2', { src: '/ann/f', dst: '/g', overwriteDest: false }),
    denied('ann', 'WRITE', '"/":hadoop:supergroup:drwxr-xr-x'),
  ],
  [
    'setting times',
    ({ bob }) => bob('setTimes', { src: '/ann/f', mtime: 1, atime: 1 }),
    denied('bob', 'WRITE', FILE),
  ],
  [
    'setting replication',
    ({ bob }) => bob('setReplication', { src: '/ann/f', replication: 1 }),
    denied('bob', 'WRITE', FILE),
  ],
  [
    'setting a storage policy',
    ({ bob }) => bob('setStoragePolicy', { src: '/ann/f', policyName: 'COLD' }),
    denied('bob', 'WRITE', FILE),
  ],
  ['appending', ({ bob }) => bob('append', { src: '/ann/f', clientName: 'c' }), denied('bob', 'WRITE', FILE)],
  [
    'truncating',
    ({ bob }) => bob('truncate', { src: '/ann/f', newLength: 0, clientName: 'c' }),
    denied('bob', 'WRITE', FILE),
  ],
  [
    'concatenating',
    ({ bob }) => bob('concat', { target: '/ann/f', sources: ['/ann/x'] }),
    denied('bob', 'WRITE', FILE),
  ],
  [
    'recovering a lease',
    ({ bob }) => bob('recoverLease', { src: '/ann/f', clientName: 'c' }),
    denied('bob', 'WRITE', FILE),
  ],
  [
    'entering safe mode',
    ({ bob }) => bob('setSafeMode', { action: 'SAFEMODE_ENTER' }),
    'AccessControlException: Access denied for user bob. Superuser privilege is required for operation safemode_enter',
  ],
  ['chmod', ({ bob }) => bob.chmod('/ann/f', 0o777), NOT_OWNER],
  [
    'chmod of nothing',
    ({ ann }) => ann.chmod('/ann/x', 0o777),
    'FileNotFoundException: Directory/File does not exist /ann/x',
  ],
  [
    'giving a file away',
    ({ ann }) => ann('setOwner', { src: '/ann/f', username: 'bob' }),
    'AccessControlException: User ann is not a super user (non-super user cannot change owner).',
  ],
  ["chgrp to one's own group", ({ ann }) => ann('setOwner', { src: '/ann/f', groupname: 'ops' }), 'ok'],
  [
    'chgrp to another',
    ({ ann }) => ann('setOwner', { src: '/ann/f', groupname: 'hr' }),
    'AccessControlException: User ann does not belong to hr',
  ],
];

test.each(cases)('%s', (_name, act, expected) =>
  withTenants({}, async (users) => {
    await users.ann.touch('/ann/f', 0o640);
    await users.ann.mkdir('/ann/private', 0o700);
    await users.ann.touch('/ann/private/g');
    expect(await outcome(act(users))).toBe(expected);
  }),
);

test('exactly one class of bits counts for each user', () =>
  withTenants({}, async ({ ann, bob, eve }) => {
    await ann.touch('/ann/f');
    for (const [mode, wanted] of await fc.sample(fc.tuple(fc.nat(0o777), fc.nat(7)), {
      seed: 1,
      numRuns: 60,
    })) {
      await ann.chmod('/ann/f', mode);
      const digits = [...mode.toString(8).padStart(3, '0')].map(Number);
      const asks = [ann, bob, eve].map((user) =>
        outcome(user('checkAccess', { src: '/ann/f', mode: ACTIONS[wanted] })),
      );
      expect((await Promise.all(asks)).map((answer) => answer === 'ok')).toEqual(
        digits.map((digit) => (digit | wanted) === digit),
      );
    }
  }));

test('deleting or trashing a tree needs every folder in it that is not empty', () =>
  withTenants({}, async ({ root, ann }) => {
    await ann.mkdir('/ann/tree', 0o755);
    await root.touch('/ann/tree/locked/f');
    const refusal = denied('ann', 'ALL', '"/ann/tree/locked":hadoop:staff:drwxr-xr-x');
    expect(await outcome(ann.remove('/ann/tree'))).toBe(refusal);
    const toTrash = { src: '/ann/tree', dst: '/ann/trash', overwriteDest: false, moveToTrash: true };
    expect(await outcome(ann('rename2', toTrash))).toBe(refusal);
    await root.remove('/ann/tree/locked/f');
    expect(await ann.remove('/ann/tree')).toEqual({ result: true });
  }));

test('in a sticky folder only its owner and the owner of an entry may remove that', () =>
  withTenants({}, async ({ ann, bob, eve }) => {
    await ann.chmod('/ann', 0o1777);
    for (const name of ['a', 'b']) await bob.touch(`/ann/${name}`, 0o666);
    expect(await outcome(eve.remove('/ann/a'))).toBe(
      'AccessControlException: Permission denied by sticky bit: user=eve, ' +
        'path="/ann/a":bob:staff:-rw-rw-rw-, parent="/ann":ann:staff:drwxrwxrwt',
    );
    expect([await bob.remove('/ann/a'), await ann.remove('/ann/b')]).toEqual([
      { result: true },
      { result: true },
    ]);
  }));

test('with permissions off, only changing the mode or the owner is checked', () =>
  withTenants({ 'dfs.permissions.enabled': 'false' }, async ({ ann, bob }) => {
    await ann.touch('/ann/f', 0o600);
    expect(await outcome(bob.chmod('/ann/f', 0o777))).toBe(NOT_OWNER);
    await ann.chmod('/ann', 0o700);
    expect(await outcome(bob.chmod('/ann/f', 0o777))).toContain('access=EXECUTE');
    expect(await bob.remove('/ann')).toEqual({ result: true });
  }));

const proxyCases = [
  ['a listed user', { users: 'eve,bob', hosts: '*' }, 'ok'],
  ['a listed group, from a listed range', { groups: 'staff', hosts: '192.0.2.1,10.0.0.0/8' }, 'ok'],
  ['no grant', {}, 'AuthorizationException: User: hive is not allowed to impersonate bob'],
  ['another group', { groups: 'ops', hosts: '*' }, 'User: hive is not allowed to impersonate bob'],
  [
    'another host',
    { users: '*', hosts: '192.0.2.0/24' },
    'Unauthorized connection for super-user: hive from IP /10.',
  ],
  ['no hosts', { users: '*' }, 'Unauthorized connection for super-user: hive'],
];

test.each(proxyCases)('a proxy user with %s', (_name, grant, expected) => {
  const set = Object.entries(grant).map(([key, value]) => [`hadoop.proxyuser.hive.${key}`, value]);
  return withTenants(Object.fromEntries(set), async ({ rig }) => {
    expect(await outcome(rig.as('bob', { realUser: 'hive' })('getFileInfo', { src: '/' }))).toContain(
      expected,
    );
    const ugis = rig.nameNode.audit({ user: 'bob' }).map(({ ugi }) => ugi);
    expect(ugis).toEqual(expected === 'ok' ? ['bob (auth:PROXY) via hive (auth:SIMPLE)'] : []);
  });
});
