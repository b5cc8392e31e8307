import { expect, test } from 'vitest';
import { dfs } from '../../support/dfs.ts';
import { CONTENT, withWorld } from './world.ts';

const KEPT_BYTES = 700;

/** A NameNode that restarts with an open file holds recoveries back for a while, and so the cutting of /f. */
function withSlowTruncation(body) {
  return withWorld({}, async (world) => {
    await world.fs.writeFile('/f', CONTENT);
    await world.fs.create('/open');
    await world.restart('nn1');
    await world.until(async () => !(await world.fs.admin.safeMode()));
    await body(world);
  });
}

test('readers see the new length while the last block is still being cut', () =>
  withSlowTruncation(async ({ fs }) => {
    expect(await fs.truncate('/f', KEPT_BYTES)).toBe(false);
    const content = await fs.readFile('/f');
    expect(await fs.isFileClosed('/f')).toBe(false);
    expect(content.length).toBe(KEPT_BYTES);
    expect(content).toEqual(CONTENT.subarray(0, KEPT_BYTES));
  }));

test('-truncate -w waits until the file can be written again', () =>
  withSlowTruncation(async ({ fs, host, config }) => {
    const outcome = await dfs(['-truncate', '-w', `${KEPT_BYTES}`, '/f'], { host, config, user: 'hadoop' });
    expect(outcome).toMatchObject({ exitCode: 0, stderr: '' });
    expect(await fs.isFileClosed('/f')).toBe(true);
  }));
