import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { unpackers } from '../../../shared/host/real/archives.ts';
import { scratchFolder } from '../../support/cli.ts';
import { noise } from '../../support/noise.ts';

const SMALL = noise(100);
const LARGE = noise(2_500_001);

function fields(bytesEach: number, ...values: number[]) {
  const buffer = Buffer.alloc(bytesEach * values.length);
  for (const [index, value] of values.entries()) buffer.writeUIntLE(value, index * bytesEach, bytesEach);
  return buffer;
}

/** A zip file of deflated entries, each of which claims to have `sizeError` more bytes than it has. */
function zipOf(files: Record<string, Buffer>, sizeError: number) {
  let [body, directory] = [Buffer.alloc(0), Buffer.alloc(0)];
  for (const [name, content] of Object.entries(files)) {
    const gzip = gzipSync(content, { level: 0 });
    const [deflated, crc] = [gzip.subarray(10, -8), gzip.subarray(-8, -4)];
    const sizes = fields(4, deflated.length, content.length + sizeError);
    const header = [fields(2, 20, 0, 8, 0, 0), crc, sizes, fields(2, name.length, 0)];
    const place = [fields(2, 0, 0, 0), fields(4, 0, body.length)];
    directory = Buffer.concat([
      directory,
      Buffer.from('PK\x01\x02\x14\0'),
      ...header,
      ...place,
      Buffer.from(name),
    ]);
    body = Buffer.concat([body, Buffer.from('PK\x03\x04'), ...header, Buffer.from(name), deflated]);
  }
  const count = Object.keys(files).length;
  const end = [fields(2, 0, 0, count, count), fields(4, directory.length, body.length), fields(2, 0)];
  return Buffer.concat([body, directory, Buffer.from('PK\x05\x06'), ...end]);
}

async function unzipped(files: Record<string, Buffer>, { sizeError = 0, only = undefined } = {}) {
  const folder = await scratchFolder();
  await writeFile(join(folder, 'a.zip'), zipOf(files, sizeError));
  const into = join(folder, 'into');
  return { into, sizeBytes: await unpackers.zip(join(folder, 'a.zip'), into, only) };
}

test('entries of any size come out whole', async () => {
  const files = { first: SMALL, 'lib/large': LARGE, last: SMALL };
  const { into, sizeBytes } = await unzipped(files);
  expect(sizeBytes).toBe(2_500_201);
  for (const [name, content] of Object.entries(files)) {
    expect((await readFile(join(into, name))).equals(content)).toBe(true);
  }
});

test('a pattern picks entries', async () => {
  const { into } = await unzipped({ other: SMALL, 'lib/a': SMALL }, { only: /^lib\// });
  expect(await readdir(into)).toEqual(['lib']);
});

test.each([-1, 1])('a large entry whose size is off by %i is refused', async (sizeError) => {
  await expect(unzipped({ large: LARGE }, { sizeError })).rejects.toThrow('large is damaged');
});
