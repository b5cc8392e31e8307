// Snapshots and usage against a model that copies a whole tree for each snapshot, and counts afresh each time.

import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Directory, File } from '../../../services/namenode/state/inode.ts';
import { Simulation } from '../../../shared/host/simulated/simulation.ts';
import { recoverState } from './journaled-state.ts';

const ONE_SSD = 10;
const writer = { clientName: 'client', clientIp: '10.0.0.1' };
const accessOf = (n) => ({ owner: 'ann', group: 'staff', mode: n % 512, storagePolicyId: undefined });
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const flatten = (node) => [node, ...(node.children ?? []).flatMap(flatten)];

function copyOf(inode) {
  const { id, name, access, quota, replication, lengthBytes } = inode;
  const common = { id, name, mode: access.mode, policyId: access.storagePolicyId };
  if (inode instanceof Directory) return { ...common, quota, children: [...inode.children].map(copyOf) };
  const { modifiedMs, blocks } = inode;
  return { ...common, modifiedMs, replication, lengthBytes, blockIds: blocks.map((block) => block.id) };
}

/** What could happen next, each as a list of edits. `n` makes every choice. */
function possibleSteps({ namespace, identity, snapshots }, n, atMs) {
  const inodes = [...namespace.inodes.values()];
  const pick = (items, salt) => items[(n >> salt) % items.length];
  const { lastInodeId, lastBlockId, lastGenerationStamp, lastSnapshotId } = identity.current;
  const folders = inodes.filter((inode) => inode instanceof Directory);
  const parent = pick(folders, 3);
  const roots = [...snapshots.folders.values()].map(({ directory }) => directory);
  const free = (inode) => !roots.some((root) => root.isWithin(inode));
  const movable = pick(
    inodes.filter((inode) => free(inode) && !parent.isWithin(inode)),
    7,
  );
  const file = pick(
    inodes.filter((inode) => inode instanceof File),
    5,
  );
  const snapshot = pick([...snapshots.byId.values()], 5);
  const any = pick(inodes, 5);
  const name = `n${atMs}`;
  const entry = { id: lastInodeId + 1, parentId: parent.id, name, access: accessOf(n), atMs };
  const generationStamp = lastGenerationStamp + 1;
  const addBlock = (fileId) => [
    { kind: 'addBlock', fileId, blockId: lastBlockId + 1, generationStamp },
    { kind: 'commitLastBlock', fileId, numBytes: 1 + (n % 100) },
    { kind: 'closeFile', fileId, atMs },
  ];
  const reopen = (reopensLastBlock) => ({ kind: 'reopenFile', fileId: file.id, writer, reopensLastBlock });
  const write = [
    { kind: 'addFile', ...entry, replication: 2, blockSizeBytes: 1e6, writer },
    ...addBlock(entry.id),
  ];
  const move = movable && [{ kind: 'move', id: movable.id, parentId: parent.id, name, atMs }];
  const take = [{ kind: 'createSnapshot', id: lastSnapshotId + 1, rootId: pick(roots, 9).id, name, atMs }];
  return [
    ...[write, write, move, move, move, take, take],
    [{ kind: 'addDirectory', ...entry }],
    [
      {
        kind: 'setAccess',
        id: any.id,
        access: { ...accessOf(n), storagePolicyId: pick([undefined, ONE_SSD], 2) },
      },
    ],
    [{ kind: 'setQuota', id: parent.id, quota: { names: n } }],
    movable && [{ kind: 'remove', id: movable.id, atMs }],
    file && [{ kind: 'setReplication', id: file.id, replication: 1 + (n % 4) }],
    file && [reopen(false), ...addBlock(file.id)],
    file && [{ kind: 'dropBlocks', fileId: file.id, keptCount: n % 2 }],
    file?.lastBlock && [
      reopen(true),
      { kind: 'commitLastBlock', fileId: file.id, numBytes: file.lastBlock.numBytes + 7 },
      { kind: 'closeFile', fileId: file.id, atMs },
    ],
    snapshot && [{ kind: 'deleteSnapshot', id: snapshot.id, atMs }],
  ].filter(Boolean);
}

function mostReplicas(nodes) {
  const most = new Map();
  for (const { blockIds = [], replication } of nodes) {
    for (const id of blockIds) most.set(id, Math.max(most.get(id) ?? 0, replication));
  }
  return most;
}

/** Where each inode is in each snapshot, oldest first, and what was moved from there before the next. */
function placesById(copies, moves) {
  const places = new Map();
  for (const [snapshotId, copy] of copies) {
    for (const parent of flatten(copy)) {
      for (const node of parent.children ?? []) {
        places.set(node.id, [...(places.get(node.id) ?? []), { snapshotId, parentId: parent.id, node }]);
      }
    }
  }
  for (const { id, lastSnapshotId, node } of moves) {
    const place = places.get(id)?.findLast(({ snapshotId }) => snapshotId <= lastSnapshotId);
    if (place) place.moved ??= node;
  }
  return places;
}

function checkAgainstModel({ namespace, snapshots, blocks, accounts }, copies, moves) {
  // As in Hadoop, what still exists shows its present policy beneath a snapshot's top.
  const shown = (node) => {
    const inode = namespace.inodes.get(node.id);
    const policyId = inode ? inode.access.storagePolicyId : node.policyId;
    return { ...node, policyId, children: node.children?.map(shown) };
  };
  for (const [id, taken] of copies) {
    const copy = { ...taken, children: taken.children.map(shown) };
    const { folder, name } = snapshots.get(id);
    const top = snapshots.dotSnapshotOf(folder.directory).children.get(name);
    expect(JSON.stringify(copyOf(top))).toBe(JSON.stringify({ ...copy, name }));
  }

  const present = flatten(copyOf(namespace.root));
  const wanted = mostReplicas([...present, ...[...copies.values()].flatMap(flatten)]);
  expect(new Map([...blocks.values()].map((block) => [block.id, blocks.replicationOf(block)]))).toEqual(
    wanted,
  );

  const presentIds = new Set(present.map(({ id }) => id));
  const places = placesById(copies, moves);
  const total = (usages) => ({
    names: sum(usages.map(({ names }) => names)),
    spaceBytes: sum(usages.map(({ spaceBytes }) => spaceBytes)),
  });
  const asItWas = ({ lengthBytes = 0, replication = 0 }) => ({
    names: 1,
    spaceBytes: lengthBytes * replication,
  });
  const recount = (node) => {
    if (!node.children) {
      const states = [node, ...(places.get(node.id) ?? []).map((place) => place.node)];
      const blockIds = [...new Set(states.flatMap((state) => state.blockIds))];
      const replicas = Math.max(...states.map((state) => state.replication));
      return { names: 1, spaceBytes: replicas * sum(blockIds.map((id) => blocks.get(id).numBytes)) };
    }
    const isHere = ({ parentId }) => parentId === node.id;
    const moved = [...places.values()].flat().filter((place) => place.moved && isHere(place));
    const deleted = [...places.values()]
      .map((all) => all.at(-1))
      .filter((place) => !place.moved && isHere(place) && !presentIds.has(place.node.id));
    return total([
      asItWas(node),
      ...(presentIds.has(node.id) ? node.children : []).map(recount),
      ...deleted.map((place) => recount(place.node)),
      ...moved.flatMap((place) => flatten(place.moved)).map(asItWas),
    ]);
  };
  const folders = present.filter(({ children }) => children);
  const counted = folders.map(({ id }) => accounts.usageOf(namespace.inodes.get(id)));
  expect(
    counted.map(({ files, directories, spaceBytes }) => ({ names: files + directories, spaceBytes })),
  ).toEqual(folders.map(recount));

  const ssdBytes = ({ policyId, children, lengthBytes }, inherited) => {
    const policy = policyId ?? inherited;
    if (children) return sum(children.map((child) => ssdBytes(child, policy)));
    return policy === ONE_SSD ? lengthBytes : 0;
  };
  const plain = present[0].children.find(({ name }) => name === 'plain');
  if (plain)
    expect(accounts.usageOf(namespace.inodes.get(plain.id)).SSD).toBe(ssdBytes(plain, present[0].policyId));
}

test('snapshots, their blocks and all usage match the model, across restarts', { timeout: 120_000 }, () => {
  const choices = fc.array(fc.noBias(fc.nat(2 ** 30)), { minLength: 60, maxLength: 100 });
  const property = fc.property(fc.integer({ min: 1, max: 20 }), choices, (checkpointEvery, numbers) => {
    const sim = new Simulation({ seed: 1 });
    const open = () => recoverState(sim, checkpointEvery);
    return sim.run(async () => {
      let { state, journal } = await open();
      journal.commit({ kind: 'format', clusterId: 'c', poolId: 'p', access: accessOf(0), atMs: 0 });
      for (const name of ['a', 'b', 'plain']) {
        const id = state.identity.current.lastInodeId + 1;
        journal.commit({
          kind: 'addDirectory',
          id,
          parentId: state.namespace.root.id,
          name,
          access: accessOf(0),
          atMs: 0,
        });
        if (name !== 'plain') journal.commit({ kind: 'allowSnapshots', rootId: id });
      }

      const copies = new Map();
      const moves = [];
      for (const [atMs, n] of numbers.entries()) {
        const steps = possibleSteps(state, n, atMs);
        for (const edit of steps[(n >> 16) % steps.length]) {
          if (edit.kind === 'createSnapshot')
            copies.set(edit.id, copyOf(state.namespace.inodes.get(edit.rootId)));
          if (edit.kind === 'deleteSnapshot') copies.delete(edit.id);
          if (edit.kind === 'move') {
            const node = placesById(copies, []).get(edit.id)?.at(-1).node;
            moves.push({ id: edit.id, lastSnapshotId: state.identity.current.lastSnapshotId, node });
          }
          journal.commit(edit);
        }
        await journal.whenDurable();
        if (atMs % 23 === 22) ({ state, journal } = await open());
        checkAgainstModel(state, copies, moves);
      }
      for (const id of [...copies.keys()]) {
        copies.delete(id);
        journal.commit({ kind: 'deleteSnapshot', id, atMs: 0 });
        checkAgainstModel(state, copies, moves);
      }
    });
  });
  return fc.assert(property, { seed: 1, numRuns: 30, endOnFailure: true });
});
