import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { computeChecksums, verifyChecksums } from '../../../shared/hdfs/transfer/checksums.ts';
import { dataPacket, encodePacketHead } from '../../../shared/hdfs/transfer/packet.ts';

const CRC32C = { type: 'CHECKSUM_CRC32C', bytesPerChecksum: 512 } as const;
const CRC32 = { type: 'CHECKSUM_CRC32', bytesPerChecksum: 512 } as const;
const ascending = Buffer.from(Array.from({ length: 32 }, (_, index) => index));

// The 32-byte vectors are from RFC 3720, B.4; "123456789" is each CRC's catalogued check value.
test.each([
  ['CRC32C of zeros', CRC32C, Buffer.alloc(32), '8a9136aa'],
  ['CRC32C of ones', CRC32C, Buffer.alloc(32, 0xff), '62a8ab43'],
  ['CRC32C of ascending bytes', CRC32C, ascending, '46dd794e'],
  ['CRC32C of descending bytes', CRC32C, Buffer.from(ascending).reverse(), '113fdb5c'],
  ['CRC32C of digits', CRC32C, Buffer.from('123456789'), 'e3069283'],
  ['CRC32 of digits', CRC32, Buffer.from('123456789'), 'cbf43926'],
  ['CRC32 of a sentence', CRC32, Buffer.from('The quick brown fox jumps over the lazy dog'), '414fa339'],
])('%s', (_, checksum, data, expected) => {
  expect(computeChecksums(checksum, [data]).toString('hex')).toBe(expected);
});

function bitByBitCrc32c(bytes: Buffer) {
  let state = ~0;
  for (const byte of bytes) {
    state ^= byte;
    for (let bit = 0; bit < 8; bit++) state = (state >>> 1) ^ (state & 1 ? 0x82f63b78 : 0);
  }
  return (~state >>> 0).toString(16).padStart(8, '0');
}

test('each chunk gets its CRC, however the data is cut into pieces', async () => {
  const pieces = fc.array(fc.uint8Array({ maxLength: 300, size: 'max' }).map((bytes) => Buffer.from(bytes)));
  const property = fc.property(pieces, fc.integer({ min: 1, max: 600 }), (data, bytesPerChecksum) => {
    const whole = Buffer.concat(data);
    let expected = '';
    for (let at = 0; at < whole.length; at += bytesPerChecksum) {
      expected += bitByBitCrc32c(whole.subarray(at, at + bytesPerChecksum));
    }
    expect(computeChecksums({ ...CRC32C, bytesPerChecksum }, data).toString('hex')).toBe(expected);
  });
  await fc.assert(property, { seed: 1 });
});

test('a flipped bit is blamed on its chunk', () => {
  const data = Buffer.alloc(2000, 7);
  const packet = dataPacket(CRC32C, 0, 4096, [data]);
  data[1100] = 6;
  expect(() => verifyChecksums(CRC32C, packet)).toThrow('Checksum error at offset 5120');
});

test('a packet has two lengths, a 25-byte header and then its checksums', () => {
  const head = encodePacketHead(dataPacket(CRC32C, 3, 512, [Buffer.from('123456789')]));
  const fields = [
    '00000011',
    '0019',
    '090002000000000000',
    '110300000000000000',
    '1800',
    '2509000000',
    'e3069283',
  ];
  expect(head.toString('hex')).toBe(fields.join(''));
});
