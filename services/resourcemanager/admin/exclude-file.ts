import { XMLParser } from 'fast-xml-parser';
import { type Configuration, ConfigurationError, setting } from '../../../shared/config/configuration.ts';
import { parseHostsFile } from '../../../shared/config/hosts-file.ts';
import { list, text } from '../../../shared/config/values.ts';
import type { Disk } from '../../../shared/host/host.ts';
import { asError, hasCode } from '../../../shared/util/errors.ts';
import { decodeText } from '../../../shared/util/text.ts';
import type { Exclusions } from '../decommissioner.ts';

const excludePath = setting('yarn.resourcemanager.nodes.exclude-path', text, '');

/** The nodes in the file that the settings name. */
export async function readExclusions(disk: Disk, config: Configuration): Promise<Exclusions> {
  const path = config.get(excludePath);
  if (path === '') return new Map();
  try {
    const content = await disk.readFile(path);
    if (/\.xml$/i.test(path)) return parseHostsXml(decodeText(content));
    return new Map(parseHostsFile(content).map((name) => [name, undefined]));
  } catch (error) {
    const reason = hasCode(error, 'ENOENT') ? 'No such file or directory' : asError(error).message;
    throw new ConfigurationError(`${path} (${reason})`);
  }
}

type HostElement = Readonly<{ name?: unknown; timeout?: unknown }>;

/** `<hosts><host><name>a, b</name><timeout>60</timeout></host></hosts>` */
function parseHostsXml(xml: string): Exclusions {
  const parser = new XMLParser({ parseTagValue: false, isArray: (tag) => tag === 'host' });
  const { hosts }: { hosts?: { host?: HostElement[] } } = parser.parse(xml, true);
  if (hosts === undefined) throw new Error('the top element is not <hosts>');
  return new Map(
    (hosts.host ?? []).flatMap(({ name, timeout }) => {
      if (typeof name !== 'string') throw new Error('a <host> needs one <name>');
      const seconds = timeout === undefined ? undefined : parseTimeout(name, String(timeout));
      return list(name).map((each) => [each, seconds]);
    }),
  );
}

function parseTimeout(name: string, timeout: string): number {
  if (/^-?\d+$/.test(timeout)) return Number(timeout);
  throw new Error(`the <timeout> of ${name} is "${timeout}": expected whole seconds`);
}
