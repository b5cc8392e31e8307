import { expect, test } from 'vitest';
import { outcome, withTenants } from './support.ts';

test('each operation is recorded once, and can be found by user, command, path and time', () =>
  withTenants({}, async ({ rig, ann, bob }) => {
    await ann.touch('/ann/f', 0o600);
    await outcome(bob.open('/ann/f'));
    await outcome(bob.open('/annex'));
    await rig.pass(1000);
    const since = rig.sim.clock.wallMs();
    await ann('rename2', { src: '/ann/f', dst: '/ann/g', overwriteDest: true });

    const { audit } = rig.nameNode;
    const perm = 'ann:staff:rw-------';
    const rename = { cmd: 'rename (options=[OVERWRITE])', src: '/ann/f', dst: '/ann/g', perm };
    expect(audit({ user: 'ann' })).toMatchObject([
      { allowed: true, ugi: 'ann (auth:SIMPLE)', cmd: 'create', dst: null, perm },
      rename,
    ]);
    expect(audit({ command: 'open' })).toMatchObject([
      { allowed: false, src: '/ann/f', perm: null },
      { allowed: true, src: '/annex', error: 'FileNotFoundException' },
    ]);
    expect(audit({ user: 'bob', path: '/ann' })).toHaveLength(1);
    for (const query of [{ since }, { path: '/ann/g' }, { command: 'rename' }])
      expect(audit(query)).toMatchObject([rename]);
  }));

test('the ring and the files keep the latest operations, and a name cannot add a line', () =>
  withTenants(
    { 'minidoop.audit.memory.events': '5', 'minidoop.audit.file.max-size': '1k' },
    async ({ rig, ann }) => {
      for (let index = 0; index < 42; index++) {
        await ann.stat(`/${index}\n`);
        await rig.pass(20);
      }
      await rig.pass(1000);
      expect(rig.nameNode.audit().map(({ src }) => src)).toEqual([
        '/37\n',
        '/38\n',
        '/39\n',
        '/40\n',
        '/41\n',
      ]);

      const { disk } = rig.sim.machine('master').boot('reader').host;
      const files = [await disk.readFile('/nn/audit.log.1'), await disk.readFile('/nn/audit.log')];
      expect(Math.max(...files.map(({ length }) => length))).toBeLessThanOrEqual(1024);
      const lines = files.join('').trimEnd().split('\n');
      expect(lines.map((line) => line.split('\t').slice(4, 6).join(' '))).toEqual(
        lines.map((_, index) => `cmd=getfileinfo src=/${42 - lines.length + index}\\n`),
      );
    },
  ));
