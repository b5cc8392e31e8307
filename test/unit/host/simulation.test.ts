import { expect, test } from 'vitest';
import { Simulation } from '../../../shared/host/simulated/simulation.ts';
import { every, sleep } from '../../../shared/host/time.ts';

async function afterPowerLoss(seed: number) {
  const sim = new Simulation({ seed });
  const machine = sim.machine('a');
  return sim.run(async () => {
    const { disk } = machine.boot('writer').host;
    const file = await disk.open('/kept', 'create');
    await file.write(0, [Buffer.from('synced')]);
    await file.sync();
    await disk.syncDirectory('/');
    await file.write(6, [Buffer.from(' and not')]);
    await disk.rename('/kept', '/renamed');
    await machine.losePower();

    const next = machine.boot('reader').host.disk;
    const names = await next.list('/');
    return { names: names.join(), text: String(await next.readFile(`/${names[0]}`)) };
  });
}

test('a power loss keeps what was synced, and may lose, tear or keep the rest', async () => {
  const outcomes = await Promise.all(Array.from({ length: 40 }, (_, seed) => afterPowerLoss(seed)));
  const texts = new Set(outcomes.map(({ text }) => text));
  for (const text of texts) expect('synced and not'.slice(0, Math.max(text.length, 6))).toBe(text);
  expect(texts).toContain('synced');
  expect(texts).toContain('synced and not');
  expect(texts.size).toBeGreaterThan(2);
  expect(new Set(outcomes.map(({ names }) => names))).toEqual(new Set(['kept', 'renamed']));
});

test('a seed decides the trace', async () => {
  const traceOf = async (seed: number) => {
    const sim = new Simulation({ seed });
    const { clock, random, log } = sim.machine('a').boot('a').host;
    await sim.run(async () => {
      await sleep(clock, random.fraction() * 1000);
      log.info({}, 'awake');
    });
    return sim.traceHash();
  };
  expect(await traceOf(1)).toBe(await traceOf(1));
  expect(await traceOf(1)).not.toBe(await traceOf(2));
});

test('a run that waits in vain fails with its seed', async () => {
  const sim = new Simulation({ seed: 7 });
  const never = () => new Promise(() => {});
  await expect(sim.run(never)).rejects.toThrow('seed 7 is stuck: nothing is left to happen');
  every(sim.clock, 100, () => {});
  await expect(sim.run(never, 1000)).rejects.toThrow('still waiting after 1000 ms');
});
