import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { HdfsClient } from '../../../shared/hdfs/index.ts';
import { noise } from '../../support/noise.ts';
import { BLOCK_BYTES, withWorld } from './world.ts';

const POLYNOMIALS = { CRC32: 0xedb88320, CRC32C: 0x82f63b78 };
const data = noise(3 * BLOCK_BYTES + 700);
const md5 = (bytes) => createHash('md5').update(bytes).digest();
const hex = (value, digits) => value.toString(16).padStart(digits, '0');
const cut = (bytes, size) =>
  Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
    bytes.subarray(at * size, (at + 1) * size),
  );

/** Bit by bit, by the definition. */
function crc(type, bytes) {
  let state = ~0;
  for (const byte of bytes) {
    state ^= byte;
    for (let bit = 0; bit < 8; bit++) state = (state >>> 1) ^ (state & 1 ? POLYNOMIALS[type] : 0);
  }
  return hex(~state >>> 0, 8);
}

function md5OfMd5s(type, bytes) {
  const blocks = cut(bytes, BLOCK_BYTES);
  const digests = blocks.map((block) =>
    md5(
      Buffer.from(
        cut(block, 512)
          .map((chunk) => crc(type, chunk))
          .join(''),
        'hex',
      ),
    ),
  );
  const crcPerBlock = blocks.length > 1 ? BLOCK_BYTES / 512 : 0;
  const sum = md5(Buffer.concat(digests, blocks.length > 2 ? 64 : 32)).toString('hex');
  return `MD5-of-${crcPerBlock}MD5-of-512${type} ${hex(512, 8)}${hex(crcPerBlock, 16)}${sum}`;
}

async function checksum(fs, path, options?) {
  const { algorithm, bytes } = await fs.checksum(path, options);
  return `${algorithm} ${bytes.toString('hex')}`;
}

test.each(['CRC32', 'CRC32C'])('both kinds of checksum of a file and its prefixes, with %s', (type) =>
  withWorld({ set: { 'dfs.checksum.type': type } }, async ({ fs }) => {
    await fs.writeFile('/f', data);
    for (const lengthBytes of [1, 512, 700, BLOCK_BYTES, BLOCK_BYTES + 1, 2 * BLOCK_BYTES + 1, 2 ** 40]) {
      const bytes = data.subarray(0, lengthBytes);
      expect(await checksum(fs, '/f', { lengthBytes })).toBe(md5OfMd5s(type, bytes));
      expect(await checksum(fs, '/f', { lengthBytes, mode: 'COMPOSITE_CRC' })).toBe(
        `COMPOSITE-${type} ${crc(type, bytes)}`,
      );
    }
  }),
);

test('the published check value of CRC-32C, and the checksum that Hadoop prints for an empty file', () =>
  withWorld({}, async ({ fs }) => {
    await fs.writeFile('/digits', '123456789');
    await fs.writeFile('/empty', '');
    expect(await checksum(fs, '/digits', { mode: 'COMPOSITE_CRC' })).toBe('COMPOSITE-CRC32C e3069283');
    expect(await checksum(fs, '/empty')).toBe(
      'MD5-of-0MD5-of-0CRC32 00000000000000000000000070bc8f4b72a86921468bf8e8441dce51',
    );
  }));

test('a checksum does not depend on how the file came to be, or on which replica is left', () =>
  withWorld({}, async ({ host, config, fs, closed, holders, kill }) => {
    await fs.writeFile('/f', Buffer.concat([data.subarray(0, 700), noise(5000, 'other')]));
    await fs.truncate('/f', 700);
    await closed('/f');
    expect(await checksum(fs, '/f')).toBe(md5OfMd5s('CRC32C', data.subarray(0, 700)));
    const other = new HdfsClient(host, {
      config: config.with({ 'dfs.checksum.type': 'CRC32' }),
      user: 'hadoop',
    });
    await other.appendFile('/f', data.subarray(700, 3000));
    await kill(...(await holders('/f')).slice(1));
    expect(await checksum(fs, '/f')).toBe(md5OfMd5s('CRC32C', data.subarray(0, 3000)));
  }));
