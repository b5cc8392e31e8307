// Text files in many layouts, and the calls that read them.
import { gzipSync } from 'node:zlib';
import type { HdfsClient } from '../../../shared/hdfs/index.ts';
import { sampleText } from '../../support/words.ts';

const BLOCK_BYTES = 1024;

const FILES = {
  blocks: sampleText(200),
  'slop/within': 'abcdefg\n'.repeat(140),
  'slop/beyond': 'abcdefg\n'.repeat(141),
  endings: 'ab\r\ncd\r\n\r\nef\rg\n\rh',
  marked: '\ufeffé€\n\ufeff😀\n',
  'long-line': `a\n${'x'.repeat(3500)}\nb`,
  latin1: Buffer.from('café\nnaïve\n', 'latin1'),
  'folder/a': sampleText(30),
  'folder/b': 'b',
  'folder/empty': '',
  'folder/z': sampleText(12),
  'folder/_SUCCESS': 'hidden',
  'folder/.crc': 'hidden',
  'packed/members.gz': Buffer.concat([gzipSync(sampleText(900)), gzipSync('last')]),
  'packed/nothing.gz': '',
  'packed/plain': sampleText(50),
  ...Object.fromEntries([...Array(9).keys()].map((n) => [`small/${n}`, sampleText(1 + ((n * 5) % 7))])),
};

export async function writeLayouts(fs: HdfsClient) {
  for (const [name, content] of Object.entries(FILES)) {
    await fs.writeFile(`/layouts/${name}`, content, { blockSizeBytes: BLOCK_BYTES });
  }
}

export const READS: [method: 'textFile' | 'wholeTextFiles', path: string, minPartitions?: number][] = [
  ['textFile', '/layouts/blocks'],
  ['textFile', '/layouts/blocks', 7],
  ['textFile', '/layouts/slop', 1],
  ['textFile', '/layouts/endings', 5],
  ['textFile', '/layouts/endings', 99],
  ['textFile', '/layouts/marked', 4],
  ['textFile', '/layouts/long-line'],
  ['textFile', '/layouts/latin1'],
  ['textFile', '/layouts/folder'],
  ['textFile', '/layouts/folder/{z,b},/layouts/s*/[12]', 3],
  ['textFile', '/layouts/packed', 8],
  ['textFile', '/layouts/small'],
  ['wholeTextFiles', '/layouts/small'],
  ['wholeTextFiles', '/layouts/small', 4],
  ['wholeTextFiles', '/layouts/small', 99],
  ['wholeTextFiles', '/layouts/folder'],
  ['wholeTextFiles', '/layouts/packed/[mp]*,/layouts/blocks', 3],
];
