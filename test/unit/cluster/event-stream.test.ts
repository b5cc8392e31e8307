import { expect, test } from 'vitest';
import { streamEvents } from '../../../services/cluster/edge/admin/event-stream.ts';
import { ClusterEvents } from '../../../services/cluster/events.ts';
import { Simulation } from '../../../shared/host/simulated/simulation.ts';

const { clock } = new Simulation({ seed: 1 });

function waitingText(stream) {
  let text = '';
  for (let chunk = stream.read(); chunk !== null; chunk = stream.read()) text += chunk;
  return text;
}

test('a slow reader costs bounded memory, and is told how many events it lost', () => {
  const events = new ClusterEvents();
  const stream = streamEvents(events, ['fault'], clock);
  const publish = (target) => events.publish('fault', () => ({ kind: 'kill', target }));
  for (let index = 0; index < 10_000; index++) publish('x'.repeat(1000));
  expect(stream.readableLength).toBeLessThan(1_100_000);

  let text = waitingText(stream);
  publish('later');
  text += waitingText(stream);
  const [, dropped] = /event: dropped\ndata: {"count":(\d+)}\n\nevent: fault\ndata: .*"later"}\n\n$/.exec(
    text,
  );
  expect(text.match(/"x+"/g).length + Number(dropped)).toBe(10_000);
});

test('readers are limited, and one that leaves makes room', () => {
  const events = new ClusterEvents();
  const open = () => streamEvents(events, ['log'], clock);
  const [first] = Array.from({ length: 32 }, open);
  expect(open).toThrow('At most 32 event streams');
  first.destroy();
  expect(open).not.toThrow();
});

test('whatever a daemon logs can be sent', () => {
  const events = new ClusterEvents();
  const stream = streamEvents(events, ['log'], clock);
  const loop = {};
  loop.self = loop;
  events.tap('dn1', { warn() {} }).warn({ err: new Error('no room'), id: 1n, loop }, 'trouble');
  expect(waitingText(stream)).toContain('"fields":{"err":"Error: no room","id":"1","loop":');
});
