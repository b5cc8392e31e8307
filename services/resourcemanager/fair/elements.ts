// The allocation file as a tree of elements, which knows what has been read and where an error lies.
import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { ConfigurationError } from '../../../shared/config/configuration.ts';
import type { Parser } from '../../../shared/config/values.ts';
import { asError } from '../../../shared/util/errors.ts';

/** Of queues, whether they are declared or made on demand. */
export const MAX_DEPTH = 50;

const TEXT = '#text';
const ATTRIBUTES = ':@';

/** The parser's node: one key is the tag, and holds the content. */
type XmlNode = { [TEXT]?: string; [ATTRIBUTES]?: Record<string, string> } & Record<string, XmlNode[]>;

export class Element {
  /** How messages name it. Whoever reads it may know better, as with a queue's path. */
  place: string;
  readonly #text: string;
  readonly #children: Element[];
  #read = false;

  constructor(
    readonly tag: string,
    readonly attributes: Readonly<Record<string, string | undefined>>,
    content: readonly XmlNode[],
  ) {
    this.place = `<${tag}>`;
    this.#text = content.map((node) => node[TEXT] ?? '').join('');
    this.#children = content.flatMap(({ [TEXT]: _, [ATTRIBUTES]: attributes = {}, ...tagged }) =>
      Object.entries(tagged).map(([tag, content]) => new Element(tag, attributes, content)),
    );
  }

  /** The children with any of these tags, in the file's order. */
  all(...tags: string[]): Element[] {
    const found = this.#children.filter(({ tag }) => tags.includes(tag));
    for (const child of found) child.#read = true;
    return found;
  }

  /** The value of the child with this tag. As in Hadoop, the last of several wins. */
  value<T>(tags: string | string[], parse: Parser<T>): T | undefined {
    const child = this.all(...[tags].flat()).at(-1);
    if (child === undefined) return undefined;
    return this.#parse(`<${child.tag}>`, parse.keepsBlanks ? child.#text : child.#text.trim(), parse);
  }

  attribute<T>(name: string, parse: Parser<T>): T | undefined {
    const text = this.attributes[name];
    return text ? this.#parse(name, text, parse) : undefined;
  }

  refuse(reason: string): never {
    throw invalidFile(`${this.place}: ${reason}`);
  }

  /** The elements, here and below, that nobody asked for. */
  unread(): string[] {
    return this.#children.flatMap((child) =>
      child.#read ? child.unread() : [`<${child.tag}> in ${this.place}`],
    );
  }

  #parse<T>(name: string, text: string, parse: Parser<T>): T {
    try {
      return parse(text);
    } catch (error) {
      return this.refuse(`${name} is "${text}": ${asError(error).message}`);
    }
  }
}

export function parseElements(xml: string): Element {
  const verdict = XMLValidator.validate(xml);
  if (verdict !== true) throw invalidFile(`line ${verdict.err.line}: ${verdict.err.msg}`);
  const [top] = new Element('', {}, parseNodes(xml)).all('allocations');
  if (top === undefined) throw invalidFile('the top element is not <allocations>');
  return top;
}

function parseNodes(xml: string): XmlNode[] {
  const parser = new XMLParser({
    preserveOrder: true,
    ignoreAttributes: false,
    attributeNamePrefix: '',
    ignorePiTags: true,
    parseTagValue: false,
    // In an access list, a lone space means nobody.
    trimValues: false,
    htmlEntities: true,
    maxNestedTags: MAX_DEPTH,
  });
  try {
    return parser.parse(xml);
  } catch (error) {
    throw invalidFile(asError(error).message);
  }
}

function invalidFile(reason: string): ConfigurationError {
  return new ConfigurationError(`Invalid allocation file (fair-scheduler.xml): ${reason}`);
}
