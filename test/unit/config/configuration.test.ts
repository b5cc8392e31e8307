import { expect, test } from 'vitest';
import { Configuration, setting } from '../../../shared/config/configuration.ts';
import { formatSiteXml, parseSiteXml, substituteReferences } from '../../../shared/config/site-xml.ts';
import { decimal, durationMs, flag, integer, sizeBytes } from '../../../shared/config/values.ts';

test.each([
  ['128m', sizeBytes, 134_217_728],
  ['1 GB', sizeBytes, 1_073_741_824],
  ['3', durationMs('s'), 3000],
  ['200MS', durationMs('s'), 200],
  [' TRUE\n', flag, true],
  ['0.999f', decimal, 0.999],
  ['0x10', integer, 16],
])('%j is read as Hadoop reads it', (text, parse, expected) => {
  expect(new Configuration({ key: text }).get(setting('key', parse))).toBe(expected);
});

test('a bad value names its key and what was expected', () => {
  const read = () => new Configuration({ 'dfs.blocksize': 'big' }).get(setting('dfs.blocksize', sizeBytes));
  expect(read).toThrow('dfs.blocksize is "big": expected a size');
});

test('keys that nobody read are known', () => {
  const config = new Configuration({ a: '1', b: '2' });
  config.with({ c: '3' }).read({ a: setting('a', integer) });
  expect(config.unreadKeys()).toEqual(['b']);
});

test('site files keep text that looks like markup or a number', () => {
  const values = { 'a.b': '<x> & "y"', octal: '022', acl: ' ' };
  expect(parseSiteXml(formatSiteXml(values))).toEqual(values);
});

test('site files are read in each form that Hadoop takes', () => {
  const xml = `<?xml version="1.0"?>\r\n<?xml-stylesheet type="text/xsl" href="configuration.xsl"?>
    <!-- licence --><configuration>
      <property name="a" value="1"/>
      <property><name> b </name><value><![CDATA[x&y]]></value><description>Text</description></property>
      <property><name>c</name><value>\${a}/\${unknown}</value><final>true</final></property>
      <property><name>empty</name><value/></property>
    </configuration>`;
  expect(substituteReferences(parseSiteXml(xml))).toEqual({ a: '1', b: 'x&y', c: `1/\${unknown}` });
});

test('broken XML names its line', () => {
  expect(() => parseSiteXml('<configuration>\n<property>\n</configuration>')).toThrow('line 3');
});
