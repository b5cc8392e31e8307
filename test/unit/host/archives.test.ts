import { mkdirSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Header } from 'tar';
import { expect, test } from 'vitest';
import { unpackers } from '../../../shared/host/real/archives.ts';
import { scratchFolder } from '../../support/cli.ts';

/** Entries without content. */
function tarOf(...entries) {
  const headers = entries.map((entry) => {
    const block = Buffer.alloc(512);
    new Header({ type: 'File', size: 0, mode: 0o644, ...entry }).encode(block);
    return block;
  });
  return Buffer.concat([...headers, Buffer.alloc(1024)]);
}

/** One empty file. */
function zipOf(path) {
  const name = Buffer.from(path);
  const record = (signature, length) => Buffer.from(`PK${signature}`.padEnd(length, '\0'));
  const [local, central, end] = [record('\x03\x04', 30), record('\x01\x02', 46), record('\x05\x06', 22)];
  local.writeUInt16LE(name.length, 26);
  central.writeUInt16LE(name.length, 28);
  end.writeUInt16LE(1, 10);
  end.writeUInt32LE(local.length + name.length, 16);
  return Buffer.concat([local, name, central, name, end]);
}

const link = (path, linkpath) => ({ type: 'SymbolicLink', path, linkpath });

async function scratch() {
  const folder = await scratchFolder();
  const [into, outside] = [join(folder, 'into'), join(folder, 'outside')];
  for (const path of [into, outside]) mkdirSync(path);
  writeFileSync(join(outside, 'kept'), 'as it was');
  const unpack = (format, archive) => {
    writeFileSync(join(folder, 'archive'), archive);
    return unpackers[format](join(folder, 'archive'), into);
  };
  return { into, outside, unpack };
}

test.each([
  ['zip', 'climbs out', () => zipOf('../outside/a')],
  ['zip', 'is absolute', (outside) => zipOf(`${outside}/a`)],
  ['tar', 'climbs out', () => tarOf({ path: '../outside/a' })],
  ['tar', 'is absolute', (outside) => tarOf({ path: `${outside}/a` })],
  ['tar', 'lies behind a link', (outside) => tarOf(link('l', outside), { path: 'l/a' })],
  ['tar', 'is a link behind a link', (outside) => tarOf(link('l', outside), link('l/a', '/'))],
  ['tar', 'is a link deep behind a link', () => tarOf(link('l', '../outside'), link('l/a/b', '/'))],
  ['tar', 'is a link that climbs out', () => tarOf(link('../outside/a', '/'))],
  [
    'tar',
    'is a hard link to the outside',
    () => tarOf({ type: 'Link', path: 'a', linkpath: '../outside/kept' }),
  ],
])('a %s is refused if an entry %s', async (format, _, archiveFor) => {
  const { outside, unpack } = await scratch();
  await expect(unpack(format, archiveFor(outside))).rejects.toThrow();
  expect(readdirSync(outside)).toEqual(['kept']);
  expect(readFileSync(join(outside, 'kept'), 'utf8')).toBe('as it was');
});

test('a zip with a plain name unpacks', async () => {
  const { into, unpack } = await scratch();
  await unpack('zip', zipOf('lib/a'));
  expect(readdirSync(join(into, 'lib'))).toEqual(['a']);
});

test('a packed Python environment keeps its links, even to the outside', async () => {
  const { into, unpack } = await scratch();
  const links = {
    'bin/python': '/usr/bin/python3',
    'bin/python3': 'python',
    'lib/up': '../bin',
    lib64: 'lib',
  };
  await unpack('tar', tarOf(...Object.entries(links).map(([path, target]) => link(path, target))));
  for (const [path, target] of Object.entries(links)) expect(readlinkSync(join(into, path))).toBe(target);
});

test('a damaged tar is refused', async () => {
  const { unpack } = await scratch();
  await expect(unpack('tar', Buffer.alloc(2048, 'rubbish'))).rejects.toThrow(/checksum|Unrecognized/);
});
