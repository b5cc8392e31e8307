import { expect, test } from 'vitest';
import { Configuration } from '../../../shared/config/configuration.ts';
import { VirtualClock } from '../../../shared/host/simulated/virtual-clock.ts';
import { FairCallQueue, readCallQueueSettings } from '../../../shared/rpc/fair-call-queue.ts';
import { withTenants } from './support.ts';

function server(set = {}) {
  const clock = new VirtualClock();
  const queue = new FairCallQueue(clock, readCallQueueSettings(new Configuration(set), 8020, 10));
  const served = [];
  /** Returns how many were told to back off. */
  const send = (user, count) => {
    let refused = 0;
    for (let call = 0; call < count; call++) {
      if (queue.mayRunAtOnce(user)) served.push(user);
      else if (!queue.offer(user, () => served.push(user))) refused++;
    }
    return refused;
  };
  const idle = (ms = 0) => {
    clock.after(ms, () => {});
    while (clock.runNextEvent());
  };
  return { clock, served, send, idle };
}

test('a lone user is never told to back off', () => {
  const { served, send, idle } = server();
  send('earlier', 1);
  idle(2000);
  expect(send('flood', 5000)).toBe(0);
  idle();
  expect(served).toHaveLength(5001);
});

test('a quiet user is served in the next turn, and the flood alone backs off', () => {
  const { clock, served, send } = server();
  send('flood', 5000);
  expect([send('quiet', 20), send('flood', 100)]).toEqual([0, 100]);
  clock.runNextEvent();
  expect(served.filter((user) => user === 'quiet')).toHaveLength(20);
  expect(served.length).toBeLessThan(300);
});

test('the lowest level is not starved either', () => {
  const { clock, served, send } = server({ 'ipc.8020.backoff.enable': 'false' });
  expect(send('flood', 9000) + send('quiet', 200) + send('flood', 10)).toBe(0);
  served.length = 0;
  clock.runNextEvent();
  const floods = served.filter((user) => user === 'flood').length;
  expect(Math.round((served.length - floods) / floods)).toBe(8);
});

test('an old flood is forgotten', () => {
  const { send, idle } = server();
  send('reformed', 5000);
  idle(120_000);
  send('flood', 3000);
  expect(send('reformed', 100)).toBe(0);
});

test('over the wire, a quiet user overtakes a flood, whose client repeats each refused call', () =>
  withTenants({}, async ({ rig, ann, eve }) => {
    await Promise.all([ann.stat('/'), eve.stat('/')]);
    await Promise.all([...Array.from({ length: 1500 }, () => eve.stat('/flood')), ann.stat('/flood')]);
    const users = rig.nameNode.audit({ path: '/flood' }).map(({ user }) => user);
    expect(users).toHaveLength(1501);
    expect(users.indexOf('ann')).toBeLessThan(500);
  }));
