// On real executors, because zlib works on threads that the simulator knows nothing of.
import { deflateSync, gunzipSync, gzipSync, zstdCompressSync } from 'node:zlib';
import { startCluster } from 'minidoop';
import { createContext } from 'minidoop/engine';
import { afterAll, expect, test } from 'vitest';
import { sampleText } from '../support/words.ts';

const cluster = await startCluster({ nodes: 1 });
const { fs } = cluster;
const sc = await createContext({
  cluster,
  conf: { 'spark.executor.instances': '1', 'spark.executor.memory': '256m', 'spark.task.maxFailures': '1' },
});
afterAll(async () => {
  await sc.stop();
  await cluster.stop();
});

const text = sampleText(10_000);
const lines = text.split('\n').slice(0, -1);
const packed = gzipSync(text);

test('a compressed file is one partition, with all of its members', async () => {
  const members = ['\ufeffé\r', '\nhalf a', ' line\n', text].map((part) => gzipSync(part));
  await fs.writeFile('/mixed/a.gz', members);
  await fs.writeFile('/mixed/b.deflate', deflateSync(text));
  await fs.writeFile('/mixed/c.gz', '');
  expect(await sc.textFile('/mixed', 9).glom().collect()).toEqual([['é', 'half a line', ...lines], lines]);
  expect(await sc.textFile('/mixed').first()).toBe('é');
  expect(await sc.wholeTextFiles('/mixed/[bc]*').values().collect()).toEqual([text, '']);
});

test('a .zst file is read with all of its frames', async () => {
  await fs.writeFile(
    '/frames.zst',
    ['\ufeffhalf a', ' line\r\n', text].map((part) => zstdCompressSync(part)),
  );
  expect(await sc.textFile('/frames.zst', 9).glom().collect()).toEqual([['half a line', ...lines]]);
});

test('saveAsTextFile packs with gzip, empty partitions too', async () => {
  await sc.parallelize(lines, 1).union(sc.parallelize([], 1)).saveAsTextFile('/saved', 'gzip');
  const parts = await fs.glob('/saved/part*');
  expect(parts.map(({ name }) => name)).toEqual(['part-00000.gz', 'part-00001.gz']);
  const contents = await Promise.all(parts.map(({ path }) => fs.readFile(path)));
  expect(contents.map((bytes) => String(gunzipSync(bytes)))).toEqual([text, '']);

  await expect(sc.range(0, 1).saveAsTextFile('/unsaved', 'zip')).rejects.toThrow('only codec');
  await expect(sc.parallelize([{}]).saveAsTextFile('/unsaved', 'gzip')).rejects.toThrow('no text form');
  expect(await fs.exists('/unsaved')).toBe(false);
});

test.each([
  ['/cut.gz', packed.subarray(0, -20), 'unexpected end of file'],
  ['/checksum.gz', Buffer.concat([packed.subarray(0, -8), Buffer.alloc(8)]), 'incorrect data check'],
  ['/plain.gz', text, 'incorrect header check'],
  ['/cut.zst', zstdCompressSync(text).subarray(0, -20), 'unexpected end of file'],
  ['/plain.zst', text, 'Unknown frame descriptor'],
  ['/packed.ZST', zstdCompressSync(text), 'It is compressed with Zstandard'],
  ['/plain.bz2', text, 'The file is damaged or cut short'],
  ['/cut.bz2', 'BZh91AY&SY', 'The file is damaged or cut short'],
  ['/plain.snappy', text, "The file is not in Hadoop's block format"],
  ['/packed.GZ', packed, 'It is compressed with gzip'],
  ['/little-endian', Buffer.from(`\ufeff${text}`, 'utf16le'), 'It is in UTF-16'],
  ['/big-endian', Buffer.from(`\ufeff${text}`, 'utf16le').swap16(), 'It is in UTF-16'],
])('%s is an error that names it', async (path, content, reason) => {
  await fs.writeFile(path, content);
  await expect(sc.textFile(path).count()).rejects.toThrow(`Cannot read ${path}: ${reason}`);
  await expect(sc.wholeTextFiles(path).count()).rejects.toThrow(`Cannot read ${path}: ${reason}`);
});

test('a record of a gigabyte is refused before it fills the memory', async () => {
  await fs.writeFile('/endless.gz', Array(1024).fill(gzipSync('x'.repeat(2 ** 20))));
  await expect(sc.textFile('/endless.gz').count()).rejects.toThrow('A line is longer than 32 MB');
  await expect(sc.wholeTextFiles('/endless.gz').count()).rejects.toThrow('Its text is longer than 32 MB');
});
