import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { CreateFlag } from '../../../shared/protocol/hdfs/client-protocol.ts';
import { until } from '../../support/simulated-cluster.ts';
import { clientName, createRequest, exception, withNameNode } from './rig.ts';

const mkdirs = (src, options) => ['mkdirs', { src, masked: { perm: 0o755 }, createParent: true, ...options }];
const create = (src, options) => ['create', createRequest(src, options)];
const stat = async (rig, src) => (await rig.call('getFileInfo', { src })).status;

async function list(rig, src) {
  const entries = [];
  for (let remaining = 1; remaining > 0;) {
    const startAfter = entries.at(-1)?.path ?? Buffer.alloc(0);
    const { dirList } = await rig.call('getListing', { src, startAfter, needLocation: false });
    entries.push(...dirList.partialListing);
    remaining = dirList.remainingEntries;
  }
  return entries;
}

async function walk(rig, folder = '', found = new Map()) {
  for (const status of await list(rig, `${folder}/`)) {
    found.set(`${folder}/${status.path}`, status);
    if (status.fileType === 'IS_DIR') await walk(rig, `${folder}/${status.path}`, found);
  }
  return found;
}

/** HDFS's rules over a flat map of paths. A call gives its result, or the name of its exception. */
class Model {
  types = new Map();

  type = (path) => (path === '' ? 'IS_DIR' : this.types.get(path));
  parent = (path) => path.slice(0, path.lastIndexOf('/'));
  lineage = (path) => (path === '' ? [] : [...this.lineage(this.parent(path)), path]);
  isBeneathFile = (path) => this.lineage(this.parent(path)).some((above) => this.type(above) === 'IS_FILE');
  subtree = (path) => [...this.types.keys()].filter((other) => `${other}/`.startsWith(`${path}/`));

  add(path, type, createParent) {
    if (!createParent && !this.type(this.parent(path))) return 'FileNotFoundException';
    for (const above of this.lineage(path)) this.types.set(above, above === path ? type : 'IS_DIR');
    return true;
  }

  move(src, dst) {
    for (const path of this.subtree(src)) {
      this.types.set(dst + path.slice(src.length), this.type(path));
      this.types.delete(path);
    }
    return true;
  }

  mkdirs({ src, createParent }) {
    if (this.isBeneathFile(src)) return 'ParentNotDirectoryException';
    return this.type(src) === 'IS_FILE'
      ? 'FileAlreadyExistsException'
      : this.add(src, 'IS_DIR', createParent);
  }

  create({ src, createParent, createFlag }) {
    if (this.isBeneathFile(src)) return 'ParentNotDirectoryException';
    if (this.type(src) === 'IS_DIR') return 'FileAlreadyExistsException';
    if (this.type(src) && !(createFlag & CreateFlag.overwrite)) return 'AlreadyBeingCreatedException';
    return this.add(src, 'IS_FILE', createParent);
  }

  delete({ src, recursive }) {
    if (this.isBeneathFile(src)) return 'AccessControlException';
    const doomed = this.subtree(src);
    if (doomed.length > 1 && !recursive) return 'PathIsNotEmptyDirectoryException';
    for (const path of doomed) this.types.delete(path);
    return doomed.length > 0;
  }

  rename({ src, dst }) {
    if (this.isBeneathFile(src)) return 'AccessControlException';
    if (this.isBeneathFile(dst)) return 'ParentNotDirectoryException';
    const target = this.type(dst) === 'IS_DIR' ? dst + src.slice(src.lastIndexOf('/')) : dst;
    if (!this.type(src)) return false;
    if (target === src) return true;
    if (target.startsWith(`${src}/`) || this.type(target) || !this.type(this.parent(target))) return false;
    return this.move(src, target);
  }

  rename2({ src, dst, overwriteDest }) {
    if (this.isBeneathFile(src)) return 'AccessControlException';
    if (this.isBeneathFile(dst)) return 'ParentNotDirectoryException';
    if (!this.type(src)) return 'FileNotFoundException';
    if (dst === src) return 'FileAlreadyExistsException';
    if (dst.startsWith(`${src}/`) || (this.type(dst) && this.type(dst) !== this.type(src)))
      return 'IOException';
    if (this.type(dst) && !overwriteDest) return 'FileAlreadyExistsException';
    if (this.subtree(dst).length > 1) return 'IOException';
    return this.type(this.parent(dst)) ? this.move(src, dst) : 'FileNotFoundException';
  }
}

const path = fc
  .array(fc.constantFrom('/a', '/b', '/é'), { minLength: 1, maxLength: 3 })
  .map((names) => names.join(''));
const step = fc
  .tuple(path, path, fc.boolean(), fc.boolean(), fc.nat(4))
  .map(
    ([src, dst, flag, createParent, kind]) =>
      [
        mkdirs(src, { createParent }),
        create(src, { createParent, createFlag: CreateFlag.create | (flag ? CreateFlag.overwrite : 0) }),
        ['delete', { src, recursive: flag }],
        ['rename', { src, dst }],
        ['rename2', { src, dst, overwriteDest: flag }],
      ][kind],
  );

test('random calls get the answers of a simple model, and take effect once, while the power keeps failing', () => {
  const steps = fc.array(step, { minLength: 40, maxLength: 80 });
  const property = fc.property(fc.nat(), steps, (seed, calls) =>
    withNameNode({ seed, nodes: 0, set: { 'dfs.ls.limit': '2' } }, async (rig) => {
      const model = new Model();
      for (const [index, [method, request]] of calls.entries()) {
        const outcome = rig.call(method, request).then(
          ({ result = true }) => result,
          ({ name }) => name,
        );
        // At some moment of the call: before its edit is stored, or after that and before its reply arrives.
        if (index % 4 === 0) await rig.pass(((seed + index * 7) % 40) / 10).then(() => rig.restart());
        expect(await outcome, `${method} ${JSON.stringify(request)}`).toBe(model[method](request));
      }
      const tree = await walk(rig);
      expect(new Map([...tree].map(([path, { fileType }]) => [path, fileType]))).toEqual(model.types);
      await rig.restart();
      expect(await walk(rig)).toEqual(tree);
    }),
  );
  return fc.assert(property, { seed: 1, numRuns: 12 });
});

describe('refuses, and changes nothing for,', () => {
  const cases = [
    ['a relative path', mkdirs('a'), 'InvalidPathException'],
    ['a colon', mkdirs('/a/b:c'), 'InvalidPathException'],
    ['a parent reference', create('/a/../b'), 'InvalidPathException'],
    ['an empty name', create('/a//b'), 'InvalidPathException'],
    ['a reserved name', mkdirs('/a/.snapshot'), 'HadoopIllegalArgumentException'],
    [
      'a name of 256 bytes',
      mkdirs(`/a/${'é'.repeat(128)}`),
      'FSLimitException$PathComponentTooLongException',
    ],
    ['1,001 levels', mkdirs('/a'.repeat(1001)), 'IOException'],
    ['a full folder', create('/full/c/d'), 'FSLimitException$MaxDirectoryItemsExceededException'],
    ['no replicas', create('/a/b', { replication: 0 }), 'IOException'],
    ['513 replicas', create('/a/b', { replication: 513 }), 'IOException'],
    ['a tiny block size', create('/a/b', { blockSize: 512 }), 'IOException'],
    [
      'an overwrite of nothing',
      create('/a/b', { createFlag: CreateFlag.overwrite }),
      'FileNotFoundException',
    ],
    ['renaming the root', ['rename2', { src: '/', dst: '/a', overwriteDest: true }], 'IOException'],
    [
      'the mode of nothing',
      ['setPermission', { src: '/a', permission: { perm: 0 } }],
      'FileNotFoundException',
    ],
    [
      "a folder's blocks",
      ['getBlockLocations', { src: '/full', offset: 0, length: 1 }],
      'FileNotFoundException',
    ],
  ];

  test.each(cases)('%s', (_, call, name) =>
    withNameNode({ nodes: 0, set: { 'dfs.namenode.fs-limits.max-directory-items': '2' } }, async (rig) => {
      for (const src of ['/full/a', '/full/b']) await rig.call(...mkdirs(src));
      const before = await walk(rig);
      await expect(rig.call(...call)).rejects.toMatchObject(exception(name));
      expect(await walk(rig)).toEqual(before);
    }),
  );
});

test('new inodes belong to their maker and the group of their folder, and implied folders stay usable', () =>
  withNameNode({ nodes: 0 }, async (rig) => {
    await rig.call('setOwner', { src: '/', groupname: 'staff' });
    await rig.call(...mkdirs('/a/b', { masked: { perm: 0o050 } }));
    await rig.call(...create('/a/b/c/d'));
    const tree = [...(await walk(rig))].map(
      ([path, s]) => `${path} ${s.owner} ${s.group} ${s.permission.perm.toString(8)}`,
    );
    expect(tree).toEqual([
      '/a alice staff 350',
      '/a/b alice staff 50',
      '/a/b/c alice staff 350',
      '/a/b/c/d alice staff 644',
    ]);
    expect(await stat(rig, '/')).toMatchObject({ owner: 'hadoop', fileId: 16385, childrenNum: 1 });
  }));

test('a time of -1 stays as it is, and a read moves the access time only once an hour', () =>
  withNameNode({}, async (rig) => {
    await rig.writeFile('/f');
    const { accessTime } = await stat(rig, '/f');
    await rig.call('setTimes', { src: '/f', mtime: 5, atime: -1 });
    await rig.locate('/f');
    expect(await stat(rig, '/f')).toMatchObject({ modificationTime: 5, accessTime });
    await rig.call('setTimes', { src: '/f', mtime: -1, atime: accessTime - 3_600_001 });
    await rig.locate('/f');
    expect((await stat(rig, '/f')).accessTime).toBeGreaterThanOrEqual(accessTime);
  }));

test('a large tree is gone at once, and is freed in slices even across a restart', () =>
  withNameNode({ nodes: 0 }, async (rig) => {
    const paths = Array.from({ length: 6000 }, (_, index) => `/big/${index % 3}/${index}`);
    const [{ status }] = await Promise.all(paths.map((src) => rig.call(...create(src))));
    await rig.call('delete', { src: '/big', recursive: true });
    await rig.restart();
    expect(rig.summary().files).toBeGreaterThan(0);
    expect(await list(rig, '/')).toEqual([]);
    await expect(
      rig.call('complete', { src: paths[0], clientName, fileId: status.fileId }),
    ).rejects.toMatchObject(exception('FileNotFoundException'));
    await until(rig.sim.clock, () => rig.summary().files === 0);
  }));
