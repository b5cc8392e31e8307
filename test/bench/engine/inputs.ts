// Seeded text of any size for the engine's rows. The number of distinct keys grows with the size.
import { randomBelow } from '../../../shared/host/random.ts';
import { seededRandom } from '../../../shared/host/seeded-random.ts';

const CHUNK_CHARS = 64 * 1024;
const LETTERS = [...'etaoinshrdlcumwfgypbvkjxqzé'];
const WORDS_PER_LINE = 12;
const COUNTRIES = ['Brazil', 'Chile', 'Côte d’Ivoire', 'Germany', 'India', 'Japan', 'Kenya', 'Norway'];

/** By each file's name. */
export type Inputs = Readonly<Record<string, Iterable<Buffer>>>;

/** Words by Zipf's law. The vocabulary grows by Heaps' law, to about a million for 1 GB. */
export function prose(sizeBytes: number): Inputs {
  const random = seededRandom('prose');
  const letter = () => LETTERS[Math.floor(LETTERS.length * random.fraction() ** 1.5)];
  const vocabulary = Array.from({ length: 30 * Math.sqrt(sizeBytes) }, () =>
    Array.from({ length: 3 + randomBelow(random, 8) }, letter).join(''),
  );
  const logSize = Math.log(vocabulary.length);
  const word = () => vocabulary[Math.floor(Math.exp(logSize * random.fraction())) - 1];
  const line = () => {
    let words = word();
    for (let count = 1; count < WORDS_PER_LINE; count++) words += ` ${word()}`;
    return words;
  };
  return { text: linesUpTo(sizeBytes, line) };
}

/** Random lines of 100 bytes, as TeraSort has them. */
export function teraRows(sizeBytes: number): Inputs {
  const random = seededRandom('rows');
  return { rows: linesUpTo(sizeBytes, () => random.bytes(74).toString('base64url')) };
}

/** A tenth of the bytes are customers. Orders are spread evenly over them, since Spark's RDDs can't split a hot key. */
export function sales(sizeBytes: number): Inputs {
  const random = seededRandom('sales');
  const idOf = (customer: number) => `customer${scatter(customer)}@example.com`;
  const customerLine = (customer: number) => `${idOf(customer)},${COUNTRIES[customer % COUNTRIES.length]}`;
  const customerCount = sizeBytes / 400;
  const orderLine = () => `${idOf(randomBelow(random, customerCount))},${1 + randomBelow(random, 50_000)}`;
  return {
    customers: linesUpTo(0.1 * sizeBytes, customerLine),
    orders: linesUpTo(0.9 * sizeBytes, orderLine),
  };
}

/** Pairs of URLs. As in a crawl, a page's links come together, and a few pages draw many of them. */
export function webLinks(sizeBytes: number): Inputs {
  const random = seededRandom('links');
  const linksPerPage = 16;
  const urlOf = (page: number) => `https://example.org/wiki/${scatter(page)}`;
  const pageCount = sizeBytes / (72 * linksPerPage);
  const line = (link: number) =>
    `${urlOf(Math.floor(link / linksPerPage))} ${urlOf(Math.floor(pageCount * random.fraction() ** 2))}`;
  return { links: linesUpTo(sizeBytes, line) };
}

/** Gives each number another, so that neighbours are not alike. */
function scatter(number: number): number {
  return Math.imul(number, 0x9e3779b1) >>> 0;
}

function* linesUpTo(sizeBytes: number, lineAt: (index: number) => string): Generator<Buffer> {
  for (let index = 0, leftBytes = sizeBytes; leftBytes > 0;) {
    let text = '';
    while (text.length < CHUNK_CHARS) text += `${lineAt(index++)}\n`;
    const chunk = Buffer.from(text);
    leftBytes -= chunk.length;
    yield chunk;
  }
}
