// What services may assume of any Host. Each test runs on the real one, the embedded one and the simulated one.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { Connection, Host } from '../../../shared/host/host.ts';
import { createRealHost } from '../../../shared/host/real/index.ts';
import { revocable } from '../../../shared/host/revocable.ts';
import { Simulation } from '../../../shared/host/simulated/simulation.ts';
import { StreamReader } from '../../../shared/host/stream-reader.ts';
import { nextTurn, sleep, TimeoutError } from '../../../shared/host/time.ts';

type Body = (host: Host, peer: Host, dir: string) => Promise<void>;

const onRealHosts = (shareLinks: boolean) => async (body: Body) => {
  const dir = await mkdtemp(join(tmpdir(), 'minidoop-host-'));
  const links = shareLinks ? new Map() : undefined;
  const [a, b] = [revocable(createRealHost({ links })), revocable(createRealHost({ links }))];
  onTestFinished(async () => {
    await Promise.all([a.revoke(), b.revoke()]);
    await rm(dir, { recursive: true });
  });
  await body(a.host, b.host, dir);
};

const onSimulatedHosts = (body: Body) => {
  const sim = new Simulation({ seed: 1 });
  const { host } = sim.machine('a').boot('a');
  return sim.run(async () => {
    await host.disk.makeDirectory('/data');
    await body(host, sim.machine('b').boot('b').host, '/data');
  });
};

async function connected(server: Host, client: Host) {
  const accepted = Promise.withResolvers<Connection>();
  const { address } = await server.network.listen(0, accepted.resolve);
  const near = await client.network.connect(address);
  return { near, far: await accepted.promise, address };
}

const bytes = (text: string) => Buffer.from(text);

describe.each([
  ['real', onRealHosts(false)],
  ['embedded', onRealHosts(true)],
  ['simulated', onSimulatedHosts],
])('the %s Host', (_, run) => {
  const it = (name: string, body: Body) => test(name, () => run(body));

  it('fires timers in order, never early, and not once cancelled', async ({ clock }) => {
    const fired: string[] = [];
    const startMs = clock.monotonicMs();
    clock.after(2, () => fired.push('first'));
    clock.after(5, () => fired.push('cancelled')).cancel();
    await sleep(clock, 30);
    expect(fired).toEqual(['first']);
    expect(clock.monotonicMs() - startMs).toBeGreaterThanOrEqual(30);
  });

  it('delivers what was written before an orderly close', async (host, peer) => {
    const { near, far } = await connected(host, peer);
    near.write(bytes('hello, '));
    near.write(bytes('world'));
    near.end();
    const reader = new StreamReader(host.clock, far, 10_000);
    expect(String(await reader.read(12))).toBe('hello, world');
    await expect(reader.read(1)).rejects.toMatchObject({ code: 'EOF' });
  });

  it('holds a writer back until its reader catches up', async (host, peer) => {
    const { near, far } = await connected(host, peer);
    const reader = new StreamReader(host.clock, far, 10_000);
    let written = 0;
    for (let hasRoom = true; hasRoom; written += 65_536) {
      hasRoom = near.write(Buffer.alloc(65_536));
      await nextTurn(peer.clock);
    }
    await Promise.all([reader.read(written), near.drained()]);
    expect(near.write(bytes('more'))).toBe(true);
  });

  it('fails a read that hears nothing', async (host, peer) => {
    const { far } = await connected(host, peer);
    await expect(new StreamReader(host.clock, far, 5).read(1)).rejects.toThrow(TimeoutError);
  });

  it('knows a peer of its own user', async (host, peer) => {
    const { far } = await connected(host, peer);
    expect(await far.peerIsOwner()).toBe(true);
  });

  it('refuses a port that is taken, and a connection to one that is not', async (host, peer) => {
    const listener = await host.network.listen(0, () => {});
    await expect(host.network.listen(listener.address.port, () => {})).rejects.toMatchObject({
      code: 'EADDRINUSE',
    });
    listener.close();
    await expect(peer.network.connect(listener.address)).rejects.toMatchObject({ code: 'ECONNREFUSED' });
  });

  it('writes, truncates and reads a file at any position', async ({ disk }, _peer, dir) => {
    const file = await disk.open(`${dir}/f`, 'create');
    await file.write(0, [bytes('abc'), bytes('def')]);
    await file.write(2, [bytes('XY')]);
    await file.truncate(5);
    await file.write(6, [bytes('z')]);
    await file.sync();
    expect(String(await file.read(1, 100))).toBe('bXYe\0z');
    expect(await file.read(50, 1)).toHaveLength(0);
    await file.close();
    await expect(file.read(0, 1)).rejects.toMatchObject({ code: 'EBADF' });
  });

  it('finishes the writes of a file that is closed, and spares the next file', async ({
    disk,
  }, _peer, dir) => {
    const large = Buffer.alloc(1024 * 1024, 'x');
    const first = await disk.open(`${dir}/first`, 'create');
    const writes = Array.from({ length: 8 }, (_, index) => first.write(index * large.length, [large]));
    await first.close();
    const second = await disk.open(`${dir}/second`, 'create');
    await Promise.all(writes);
    await expect(first.write(0, [bytes('late')])).rejects.toMatchObject({ code: 'EBADF' });
    await first.close();
    expect(await second.read(0, 1)).toHaveLength(0);
    expect(await disk.stat(`${dir}/first`)).toMatchObject({ sizeBytes: 8 * large.length });
  });

  it('makes, renames, links and removes names', async ({ disk }, _peer, dir) => {
    await disk.makeDirectory(`${dir}/a/b`);
    await disk.writeFile(`${dir}/a/b/f`, bytes('data'));
    await disk.rename(`${dir}/a/b`, `${dir}/moved`);
    await disk.symlink(`${dir}/moved`, `${dir}/link`);
    expect(await disk.list(dir)).toEqual(['a', 'link', 'moved']);
    await disk.remove(`${dir}/a`);
    expect(String(await disk.readFile(`${dir}/link/f`))).toBe('data');
    await disk.remove(`${dir}/link`);
    expect(await disk.stat(`${dir}/moved/f`)).toMatchObject({ isDirectory: false, sizeBytes: 4 });
    expect(await disk.stat(`${dir}/a`)).toBeUndefined();
    await expect(disk.open(`${dir}/none`, 'update')).rejects.toMatchObject({ code: 'ENOENT' });
  });

  it('keeps a store in key order for the next process', async (host, _peer, dir) => {
    const first = revocable(host);
    const store = await first.host.openStore(`${dir}/db`);
    await store.write(['b2', 'a', 'b1', 'b3', 'c'].map((key) => ({ key, value: bytes(key) })));
    await store.write([{ key: 'b3' }]);
    await first.revoke();

    const reopened = await host.openStore(`${dir}/db`);
    const keys = [];
    for await (const batch of reopened.scan({ gte: 'b', lt: 'c' })) keys.push(...batch.map(([key]) => key));
    expect(keys).toEqual(['b1', 'b2']);
    expect(await reopened.get('b3')).toBeUndefined();
  });

  it('runs none of a revoked process, and frees its port', async (host, peer, dir) => {
    const victim = revocable(host);
    const { near, address } = await connected(victim.host, peer);
    const ran: string[] = [];
    victim.host.clock.after(1, () => ran.push('timer'));
    victim.host.disk.writeFile(`${dir}/f`, bytes('x')).then(() => ran.push('write'));
    await victim.revoke();

    await expect(new StreamReader(peer.clock, near, 10_000).read(1)).rejects.toThrow(/EOF|ECONNRESET/);
    await host.network.listen(address.port, () => {});
    await sleep(host.clock, 5);
    expect(ran).toEqual([]);
  });
});
