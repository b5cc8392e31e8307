// What Hadoop's JMXJsonServlet makes of `qry` and `get`.

export type Bean = Readonly<{ name: string; modelerType: string }> & Readonly<Record<string, unknown>>;

type Name = Readonly<{ domain: string; properties: ReadonlyMap<string, string>; allowsMore: boolean }>;

export function answerJmx(
  beans: readonly Bean[],
  query: URLSearchParams,
): Readonly<{ status: number; json: object }> {
  const get = query.get('get');
  const [patternText = '', attribute, ...excess] = get?.split('::') ?? [query.get('qry') || '*:*'];
  const pattern = parseName(patternText);
  if (!pattern || excess.length > 0 || (get !== null && attribute === undefined)) {
    return { status: 400, json: { result: 'ERROR', message: 'query format is not as expected.' } };
  }

  const found = beans.filter((bean) => matches(pattern, bean.name));
  if (attribute === undefined) return { status: 200, json: { beans: found } };
  if (found.some((bean) => !Object.hasOwn(bean, attribute))) {
    return {
      status: 404,
      json: { result: 'ERROR', message: `No attribute with name ${attribute} was found.` },
    };
  }
  const narrowed = found.map((bean) => ({
    name: bean.name,
    modelerType: bean.modelerType,
    [attribute]: bean[attribute],
  }));
  return { status: 200, json: { beans: narrowed } };
}

/** A JMX ObjectName, as in `Hadoop:service=NameNode,name=FS*` or `Hadoop:*`. */
function parseName(text: string): Name | undefined {
  const [, domain, list] = /^([^:]*):(.+)$/.exec(text) ?? [];
  if (domain === undefined || list === undefined) return undefined;
  const items = list.split(',');
  const pairs = items.filter((item) => item !== '*').map((item) => item.split('='));
  if (!pairs.every((pair): pair is [string, string] => pair.length === 2)) return undefined;
  return { domain, properties: new Map(pairs), allowsMore: items.includes('*') };
}

function matches({ domain, properties, allowsMore }: Name, beanName: string): boolean {
  const name = parseName(beanName);
  if (!name || !fits(domain, name.domain)) return false;
  if (!allowsMore && properties.size !== name.properties.size) return false;
  return [...properties].every(([key, value]) => fits(value, name.properties.get(key)));
}

/** `*` stands for any text and `?` for one character. Unlike a RegExp, this cannot be made to backtrack for long. */
function fits(pattern: string, text: string | undefined): boolean {
  if (text === undefined) return false;
  // The lengths of the beginnings of `text` that the pattern so far can stand for.
  let lengths = [0];
  for (const symbol of pattern) {
    const [shortest] = lengths;
    if (shortest === undefined) return false;
    lengths =
      symbol === '*'
        ? Array.from({ length: text.length - shortest + 1 }, (_, extra) => shortest + extra)
        : lengths
            .filter((at) => at < text.length && (symbol === '?' || symbol === text[at]))
            .map((at) => at + 1);
  }
  return lengths.includes(text.length);
}
