import { once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { createRealHost } from '../../../shared/host/real/index.ts';
import { revocable } from '../../../shared/host/revocable.ts';

test('a peer that has shut its sending side can still be answered', async () => {
  const { host, revoke } = revocable(createRealHost());
  onTestFinished(revoke);
  const { address } = await host.network.listen(0, (connection) => {
    connection.allowHalfOpen();
    connection.receive({
      data() {},
      closed() {
        connection.write(Buffer.from('ack'));
        connection.end();
      },
    });
  });
  const socket = connect(address);
  await once(socket, 'connect');
  expect(await text(socket.end('packet'))).toBe('ack');
});
