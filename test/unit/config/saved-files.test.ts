// Files as editors and Windows save them.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseGenericOptions } from '../../../services/cli/dfs/generic-options.ts';
import { parseConfigFile } from '../../../services/cluster/edge/config-file.ts';
import { readHadoopFolder } from '../../../shared/config/edge/hadoop-folder.ts';
import { parseHostsFile } from '../../../shared/config/hosts-file.ts';
import { localFolder } from '../../support/local-folder.ts';

const onWindows = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`;

describe.each([
  ['UTF-8', (text) => Buffer.from(text)],
  ['UTF-8 with a mark and CRLF', (text) => Buffer.from(onWindows(text))],
  ['UTF-16LE', (text) => Buffer.from(onWindows(text), 'utf16le')],
  ['UTF-16BE', (text) => Buffer.from(onWindows(text), 'utf16le').swap16()],
])('%s', (_, save) => {
  test('a site file, in a folder or after -conf', async () => {
    const xml = `<?xml version="1.0"?>\n<configuration>
      <property><name>a</name><value>é</value></property>
      <property><name>b</name><value>/\${a}</value></property>\n</configuration>\n`;
    const root = localFolder({ 'hdfs-site.xml': save(xml) });
    const { settings } = await parseGenericOptions(['-conf', join(root, 'hdfs-site.xml')]);
    expect(settings).toEqual({ a: 'é', b: '/é' });
    expect(await readHadoopFolder(root)).toEqual({ a: 'é', b: '/é' });
  });

  test('a YAML file', async () => {
    const root = localFolder({ 'c.yaml': save('nodes: 2\nload:\n  - é\n') });
    expect(await parseConfigFile(join(root, 'c.yaml'))).toEqual({ nodes: 2, load: ['é'] });
  });

  test('a hosts file', async () => {
    expect(parseHostsFile(save('dn1 dn2 # dn3\n\ndn4\n'))).toEqual(['dn1', 'dn2', 'dn4']);
  });
});
