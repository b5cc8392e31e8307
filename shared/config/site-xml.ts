// Hadoop's *-site.xml files.
import { XMLBuilder, XMLParser, XMLValidator } from 'fast-xml-parser';
import { ConfigurationError } from './configuration.ts';

type Property = Readonly<{ name?: unknown; value?: unknown }>;
type Document = Readonly<{
  configuration?: string | Readonly<{ property?: readonly Property[]; include?: unknown }>;
}>;

/** Hadoop's own limit on `${key}` references that lead to further ones. */
const MAX_SUBSTITUTIONS = 20;

export function parseSiteXml(xml: string): Record<string, string> {
  const verdict = XMLValidator.validate(xml);
  if (verdict !== true) throw new ConfigurationError(`line ${verdict.err.line}: ${verdict.err.msg}`);

  const parser = new XMLParser({
    parseTagValue: false,
    // In an access list, a lone space means nobody.
    trimValues: false,
    // Hadoop also takes <property name="..." value="..."/>.
    ignoreAttributes: false,
    attributeNamePrefix: '',
    removeNSPrefix: true,
    htmlEntities: true,
    isArray: (tag) => tag === 'property',
  });
  const { configuration }: Document = parser.parse(xml);
  if (configuration === undefined) throw new ConfigurationError('the top element is not <configuration>');
  if (typeof configuration === 'string') return {};
  if (configuration.include !== undefined) throw new ConfigurationError('<xi:include> is not supported');
  return Object.fromEntries((configuration.property ?? []).flatMap(entryOf));
}

function entryOf({ name, value = '' }: Property): [string, string][] {
  if (typeof name !== 'string' || typeof value !== 'string') {
    throw new ConfigurationError(
      `a <property> needs one <name> and one <value>: ${JSON.stringify({ name, value })}`,
    );
  }
  // Hadoop takes an empty value for no value.
  return value === '' ? [] : [[name.trim(), value]];
}

export function formatSiteXml(values: Readonly<Record<string, string>>): string {
  const property = Object.entries(values).map(([name, value]) => ({ name, value }));
  const body = new XMLBuilder({ format: true }).build({ configuration: { property } });
  return `<?xml version="1.0" encoding="UTF-8"?>\n${body}`;
}

/** Replaces each `${key}` by that key's value. As in Hadoop, an unknown key stays as it is. */
export function substituteReferences(values: Readonly<Record<string, string>>): Record<string, string> {
  const known = new Map(Object.entries(values));
  const substitute = (key: string, value: string, depth: number): string => {
    if (depth > MAX_SUBSTITUTIONS) throw new ConfigurationError(`${key} refers to itself`);
    return value.replace(/\$\{([^}$ ]+)\}/g, (reference, other: string) => {
      const replacement = known.get(other);
      return replacement === undefined ? reference : substitute(key, replacement, depth + 1);
    });
  };
  return Object.fromEntries([...known].map(([key, value]) => [key, substitute(key, value, 0)]));
}
