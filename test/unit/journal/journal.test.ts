import { describe, expect, test } from 'vitest';
import { Simulation } from '../../../shared/host/simulated/simulation.ts';
import { sleep } from '../../../shared/host/time.ts';
import { openLocalJournal } from '../../../shared/journal/local-journal.ts';
import { MapTable } from '../../../shared/journal/map-table.ts';
import { Outbox } from '../../../shared/journal/outbox.ts';
import { supervise } from '../../../shared/journal/supervisor.ts';

/** Accounts that start at 0. Adding is not idempotent, so an edit that is replayed twice shows. */
async function openBank(host, { checkpointEvery = 7, formatVersion = 1 } = {}) {
  const accounts = new MapTable(({ name }) => name);
  const balance = (name) => accounts.rows.get(name)?.balance ?? 0;
  const bank = { accounts, balance, applied: 0 };
  const apply = ({ name, add }) => {
    bank.applied++;
    if (add === undefined) throw new Error('nothing to add');
    if (balance(name) + add === 0) accounts.delete(name);
    else accounts.put({ name, balance: balance(name) + add });
  };
  const state = { formatVersion, apply, tables: { accounts } };
  return Object.assign(bank, {
    journal: await openLocalJournal(host, state, { path: '/j', checkpointEvery }),
  });
}

function onMachine(seed, body) {
  const sim = new Simulation({ seed });
  const machine = sim.machine('master');
  return sim.run(() => body({ sim, machine, boot: () => machine.boot('master').host }));
}

/** A Host whose store counts its writes, and fails them on demand. */
function watched(host, disk) {
  const openStore = async (path) => {
    const store = await host.openStore(path);
    const write = async (changes) => {
      disk.writes++;
      if (disk.isFull) throw new Error('no space left');
      await store.write(changes);
    };
    return { ...store, write };
  };
  return { ...host, openStore };
}

describe('the local journal', () => {
  test.each([1, 2, 3, 4, 5, 6, 7, 8])(
    'keeps what it acknowledged, whole and once, through power losses (seed %i)',
    (seed) =>
      onMachine(seed, async ({ sim, machine, boot }) => {
        let acknowledged = 0;
        let attempted = 0;
        for (let life = 1; life <= 10; life++) {
          const host = boot();
          const { journal, balance } = await openBank(host);
          expect(journal.epoch).toBe(life);
          expect(balance('to')).toBeGreaterThanOrEqual(acknowledged);
          expect(balance('to')).toBeLessThanOrEqual(attempted);
          expect(balance('from') + balance('to')).toBe(0);

          const transferForever = async () => {
            for (;;) {
              journal.commit({ name: 'from', add: -1 });
              journal.commit({ name: 'to', add: 1 });
              const total = balance('to');
              attempted = total;
              await journal.whenDurable();
              acknowledged = Math.max(acknowledged, total);
              await sleep(host.clock, host.random.fraction());
            }
          };
          for (let writer = 0; writer < 3; writer++) void transferForever();
          await sleep(sim.clock, host.random.fraction() * 40);
          await machine.losePower();
        }
        expect(acknowledged).toBeGreaterThan(20);
      }),
  );

  test('stores the edits of many callers in one write', () =>
    onMachine(1, async ({ boot }) => {
      const disk = { writes: 0 };
      const { journal } = await openBank(watched(boot(), disk), { checkpointEvery: 1000 });
      disk.writes = 0;
      for (let caller = 0; caller < 100; caller++) journal.commit({ name: `${caller}`, add: 1 });
      await journal.whenDurable();
      expect(disk.writes).toBe(1);
      expect(journal.whenDurable()).toBeUndefined();
    }));

  test('replays only the edits since the last checkpoint, and forgets deleted rows', () =>
    onMachine(1, async ({ machine, boot }) => {
      const { journal } = await openBank(boot(), { checkpointEvery: 10 });
      const edits = [{ name: 'gone', add: 5 }, ...Array(103).fill({ name: 'a', add: 1 })];
      edits.splice(50, 0, { name: 'gone', add: -5 });
      for (const edit of edits) {
        journal.commit(edit);
        await journal.whenDurable();
      }
      await machine.losePower();
      const { applied, accounts } = await openBank(boot());
      expect(applied).toBe(5);
      expect([...accounts.rows.values()]).toEqual([{ name: 'a', balance: 103 }]);
    }));

  test('does not write a large row over and over for a few small edits', () =>
    onMachine(1, async ({ machine, boot }) => {
      const { journal } = await openBank(boot(), { checkpointEvery: 2 });
      const edits = [{ name: 'x'.repeat(2 ** 20), add: 1 }, ...Array(21).fill({ name: 'a', add: 1 })];
      for (const edit of edits) {
        journal.commit(edit);
        await journal.whenDurable();
      }
      await machine.losePower();
      const { applied, balance } = await openBank(boot());
      expect([applied, balance('a')]).toEqual([20, 21]);
    }));

  test('refuses a newer format, and leaves it readable', () =>
    onMachine(1, async ({ boot }) => {
      await openBank(boot(), { formatVersion: 2 });
      await expect(openBank(boot())).rejects.toThrow('/j was written by a newer minidoop');
      expect((await openBank(boot(), { formatVersion: 2 })).journal.epoch).toBe(2);
    }));

  test('stores nothing of a turn in which an edit could not be applied', () =>
    onMachine(1, async ({ sim, boot }) => {
      const { journal } = await openBank(boot());
      journal.commit({ name: 'a', add: 1 });
      expect(() => journal.commit({ name: 'b' })).toThrow('The journal failed: nothing to add');
      await sleep(sim.clock, 100);
      expect((await openBank(boot())).balance('a')).toBe(0);
    }));
});

describe('the outbox', () => {
  const refuse = () => {
    throw new Error('refused');
  };
  const outcomes = { 'an answer': () => 1, 'a late answer': async () => 1, 'an error': refuse };

  test.each(Object.entries(outcomes))('holds %s until earlier edits are durable', (_, decide) =>
    onMachine(1, async ({ machine, boot }) => {
      const { journal } = await openBank(boot());
      journal.commit({ name: 'a', add: 1 });
      const [{ status }] = await Promise.allSettled([new Outbox(journal).send(decide)]);
      expect(status).toBe(decide === refuse ? 'rejected' : 'fulfilled');
      await machine.losePower();
      expect((await openBank(boot())).balance('a')).toBe(1);
    }),
  );

  test('answers at once when nothing is pending', () =>
    onMachine(1, async ({ boot }) => {
      expect(new Outbox((await openBank(boot())).journal).send(() => 1)).toBe(1);
    }));
});

test('a master whose journal fails tells its callers why, and is replayed once the disk recovers', () =>
  onMachine(1, async ({ sim, boot }) => {
    const disk = { writes: 0, isFull: false };
    const current = await supervise(watched(boot(), disk), (host) => openBank(host));
    const deposit = () =>
      new Outbox(current().journal).send(() => current().journal.commit({ name: 'a', add: 1 }));
    await deposit();

    disk.isFull = true;
    await expect(deposit()).rejects.toThrow('The journal failed: no space left');
    await expect(new Outbox(current().journal).send(() => current().balance('a'))).rejects.toThrow(
      'no space left',
    );
    await sleep(sim.clock, 5000);
    disk.isFull = false;
    await sleep(sim.clock, 5000);

    expect(current().balance('a')).toBe(1);
    await deposit();
    expect(current().balance('a')).toBe(2);
  }));
