// Hadoop's patterns: `*`, `?`, `[a-c]`, `[^a]` or `[!a]`, `{a,b/c}`, and `\` to quote. Unlike a shell's,
// they match names that start with a dot, and `**` is no more than `*`.
import { FileNotFoundException, IOException } from '../protocol/exceptions.ts';
import { byPath, childPath, resolvePath } from './path.ts';
import type { FileStatus } from './types.ts';

export interface Tree {
  readonly workingDirectory: string;
  stat(path: string): Promise<FileStatus | undefined>;
  list(path: string): Promise<FileStatus[]>;
}

/** A regular expression here matches one character. */
type Step = RegExp | '*' | '{' | ',' | '}';

const MAX_ALTERNATIVES = 10_000;
/** A quoted character, a whole character class, or any one character. */
const TOKEN = /\\.|\[(?:\\.|[^\]\\[])*\]|./gsu;
/** One character, or a range of them. */
const CLASS_MEMBER = /(\\.|.)(?:-(\\.|.))?/gsu;

export function hasWildcard(pattern: string): boolean {
  return /[*?[{]/.test(pattern.replace(/\\./gs, ''));
}

export function unquote(pattern: string): string {
  return pattern.replace(/\\(.)/gs, '$1');
}

/** Everything that matches, sorted by path. */
export async function glob(tree: Tree, pattern: string): Promise<FileStatus[]> {
  const matches = await Promise.all(
    expandGroupsOfPaths(pattern).map((flat) => {
      const components = resolvePath(tree.workingDirectory, flat).split('/').slice(1);
      return matchBelow(tree, '/', components);
    }),
  );
  return matches.flat().sort(byPath);
}

async function matchBelow(tree: Tree, base: string, components: readonly string[]): Promise<FileStatus[]> {
  const [component, ...rest] = components;
  if (component === undefined) {
    const status = await tree.stat(base);
    return status ? [status] : [];
  }
  const isMatch = compileName(component);
  if (!hasWildcard(component)) return matchBelow(tree, childPath(base, unquote(component)), rest);

  const children = (await childrenOf(tree, base)).filter(({ name }) => isMatch(name));
  if (rest.length === 0) return children;
  const directories = children.filter(({ isDirectory }) => isDirectory);
  return (await Promise.all(directories.map(({ path }) => matchBelow(tree, path, rest)))).flat();
}

async function childrenOf(tree: Tree, path: string): Promise<FileStatus[]> {
  try {
    // Listing a file gives that file.
    return (await tree.list(path)).filter((child) => child.path !== path);
  } catch (error) {
    if (FileNotFoundException.is(error)) return [];
    throw error;
  }
}

/** Spells out each group that holds a slash, so that the rest can be matched one component at a time. */
function expandGroupsOfPaths(pattern: string): string[] {
  const flat: string[] = [];
  const pending = [pattern];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const alternatives = expandFirstGroupOfPaths(next);
    if (alternatives) pending.push(...alternatives);
    else flat.push(next);
    if (flat.length > MAX_ALTERNATIVES) throw illegal(`More than ${MAX_ALTERNATIVES} alternatives`, pattern);
  }
  return flat;
}

function expandFirstGroupOfPaths(pattern: string): string[] | undefined {
  let depth = 0;
  let opening = 0;
  let from = 0;
  let choices: string[] = [];
  for (const { 0: token, index } of pattern.matchAll(TOKEN)) {
    if (depth === 1 && (token === ',' || token === '}')) {
      choices.push(pattern.slice(from, index));
      from = index + 1;
    }
    if (token === '{' && depth++ === 0) {
      opening = index;
      from = index + 1;
      choices = [];
    }
    if (token === '}' && depth > 0 && --depth === 0 && choices.some((choice) => choice.includes('/'))) {
      return choices.map((choice) => pattern.slice(0, opening) + choice + pattern.slice(from));
    }
  }
  return undefined;
}

/** A pattern for one name. */
export function compileName(component: string): (name: string) => boolean {
  let depth = 0;
  const steps = (component.match(TOKEN) ?? []).map((token): Step => {
    if (token === '\\') throw illegal(`Missing escaped character at pos ${component.length}`, component);
    if (token === '[') throw illegal(`Unclosed character class at pos ${component.length}`, component);
    if (token === '{') depth++;
    if (token === '*' || token === '{' || (token === ',' && depth > 0)) return token;
    if (token === '}' && depth > 0) {
      depth--;
      return token;
    }
    if (token === '?') return /./su;
    return new RegExp(token.startsWith('[') ? characterClass(token.slice(1, -1)) : literal(token), 'u');
  });
  if (depth > 0) throw illegal(`Unclosed group at pos ${component.length}`, component);
  return (name) => isMatchedBy(steps, [...name]);
}

/** Follows every way through the name at once. One regular expression would try them in turn, for ever. */
function isMatchedBy(steps: readonly Step[], characters: readonly string[]): boolean {
  const groups: { starts: number[]; ends: number[] }[] = [];
  let positions = [0];
  for (const step of steps) {
    const group = groups.at(-1);
    if (step instanceof RegExp) {
      positions = positions
        .filter((at) => at < characters.length && step.test(characters[at] ?? ''))
        .map((at) => at + 1);
    } else if (step === '*') {
      const first = Math.min(characters.length + 1, ...positions);
      positions = Array.from({ length: characters.length + 1 - first }, (_, index) => first + index);
    } else if (step === '{') {
      groups.push({ starts: positions, ends: [] });
    } else if (group) {
      group.ends = [...new Set([...group.ends, ...positions])];
      positions = step === ',' ? group.starts : group.ends;
      if (step === '}') groups.pop();
    }
  }
  return positions.includes(characters.length);
}

function characterClass(body: string): string {
  const members = body.replace(/^[!^]/, '');
  const source = members.replace(CLASS_MEMBER, (range, first: string, last: string = first) => {
    if (codePoint(first) > codePoint(last)) throw illegal('invalid character class range', range);
    return `${literal(first)}-${literal(last)}`;
  });
  return members === body ? `[${source}]` : `[^${source}]`;
}

function literal(token: string): string {
  return `\\u{${codePoint(token).toString(16)}}`;
}

function codePoint(token: string): number {
  return unquote(token).codePointAt(0) ?? 0;
}

function illegal(reason: string, pattern: string): Error {
  return IOException(`Illegal file pattern: error parsing regexp: ${reason}: \`${pattern}\``);
}
