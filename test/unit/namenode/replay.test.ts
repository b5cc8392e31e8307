import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Directory, File } from '../../../services/namenode/state/inode.ts';
import { RetryCache } from '../../../services/namenode/state/retry-cache.ts';
import { emptyState } from '../../../services/namenode/state/state.ts';
import { Simulation } from '../../../shared/host/simulated/simulation.ts';
import { recoverState } from './journaled-state.ts';

const access = (n) => ({ owner: `user${n % 3}`, group: 'staff', mode: n % 0o1000 });

/** The edits that could follow in this state. `n` picks among the inodes, and makes the values. */
function possibleEdits({ namespace, identity }, n, atMs) {
  const pick = (test, salt = 0) => {
    const candidates = [...namespace.inodes.values()].filter(test);
    return candidates[(n >> salt) % candidates.length];
  };
  const { lastInodeId, lastBlockId, lastGenerationStamp } = identity.current;
  const generationStamp = lastGenerationStamp + 1;
  const parent = pick((inode) => inode instanceof Directory, 8);
  const { id } = pick(() => true);
  const movable = pick((inode) => !parent.isWithin(inode));
  const file = pick((inode) => inode instanceof File);
  const open = pick((inode) => inode.writer);
  const isWriting = open?.lastBlock?.state === 'underConstruction';
  const fileId = open?.id;
  const entry = { id: lastInodeId + 1, parentId: parent.id, name: `é${atMs}`, access: access(n), atMs };
  const writer = { clientName: `client${n % 2}`, clientIp: '10.0.0.1' };
  return [
    { kind: 'addDirectory', ...entry },
    { kind: 'addFile', ...entry, replication: 2, blockSizeBytes: 2 ** 33, writer },
    { kind: 'setAccess', id, access: access(n) },
    { kind: 'setTimes', id, modifiedMs: n, accessedMs: atMs },
    { kind: 'issueGenerationStamp', generationStamp },
    { kind: 'answer', call: `call${atMs}`, atMs, answer: `${n}` },
    movable && { kind: 'move', id: movable.id, parentId: parent.id, name: entry.name, atMs },
    movable && { kind: 'remove', id: movable.id, atMs },
    file && { kind: 'setReplication', id: file.id, replication: 1 + (n % 5) },
    open && !isWriting && { kind: 'addBlock', fileId, blockId: lastBlockId + 1, generationStamp },
    open && !isWriting && { kind: 'closeFile', fileId, atMs },
    isWriting && { kind: 'updateLastBlock', fileId, generationStamp: lastGenerationStamp, numBytes: n },
    isWriting && { kind: 'commitLastBlock', fileId, numBytes: n },
    isWriting && { kind: 'abandonLastBlock', fileId },
  ].filter(Boolean);
}

/** Read from the objects themselves, so that a field which the stored form leaves out shows. */
function dump({ namespace, blocks, leases, identity, retryCache }, calls) {
  const describeBlock = ({ file, ...block }) => ({ ...block, fileId: file.id });
  const describe = ({ parent, children, blocks, ...inode }) => ({
    ...inode,
    parentId: parent?.id,
    children: children && [...children].map(describe),
    blocks: blocks?.map(describeBlock),
  });
  return {
    tree: describe(namespace.root),
    counts: [namespace.inodes.size, namespace.fileCount],
    blocks: new Map([...blocks.values()].map((block) => [block.id, describeBlock(block)])),
    leases: new Map(
      [...leases.byClient].map(([name, { files }]) => [name, [...files].map(({ id }) => id).sort()]),
    ),
    identity: identity.current,
    answers: calls.map((call) => retryCache.find(call)),
  };
}

test('checkpoints and replay bring back exactly the live state', () => {
  const choices = fc.array(fc.noBias(fc.nat(2 ** 30)), { minLength: 50, maxLength: 150 });
  const property = fc.property(fc.integer({ min: 1, max: 12 }), choices, (checkpointEvery, numbers) => {
    const sim = new Simulation({ seed: 1 });
    const open = () => recoverState(sim, checkpointEvery);
    return sim.run(async () => {
      let live = await open();
      live.journal.commit({ kind: 'format', clusterId: 'c', poolId: 'p', access: access(0), atMs: 0 });
      const calls = numbers.map((_, atMs) => `call${atMs}`);
      for (const [atMs, n] of numbers.entries()) {
        const edits = possibleEdits(live.state, n, atMs);
        live.journal.commit(edits[(n >> 16) % edits.length]);
        await live.journal.whenDurable();
        if (atMs % 17 !== 16) continue;
        const replayed = await open();
        expect(dump(replayed.state, calls)).toEqual(dump(live.state, calls));
        live = replayed;
      }
    });
  });
  return fc.assert(property, { seed: 1, numRuns: 25 });
});

test('the retry cache forgets calls after ten minutes', () => {
  const { retryCache } = emptyState(new Simulation({ seed: 1 }).clock);
  for (let second = 1; second <= 1024; second++)
    retryCache.remember({ call: `${second}`, atMs: second * 1000, answer: '' });
  expect(retryCache.find('423')).toBeUndefined();
  expect(retryCache.find('424')).toBeDefined();
});

test('a full retry cache gives up its oldest calls first, after a restart too', () => {
  const [before, after] = [new RetryCache(), new RetryCache()];
  const remember = (cache, prefix, count) => {
    for (let n = 0; n < count; n++) cache.remember({ call: `${prefix}${n}`, atMs: 0, answer: `to ${n}` });
  };
  remember(before, 'old', 100_000);
  for (const key of [...before.changed].reverse()) after.restore(before.save(key));
  after.restored();
  expect(after.find('old0')).toBe('to 0');
  remember(after, 'new', 10_000);
  expect(after.find('old5000')).toBeUndefined();
  expect(after.find('old10000')).toBe('to 10000');
});
