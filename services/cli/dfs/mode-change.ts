// The modes of FsShell's chmod. Unlike POSIX's, only the last clause that names a class counts for it.
import type { FileStatus } from '../../../shared/hdfs/index.ts';
import { STICKY_BIT } from './format.ts';

type ModeChange = (status: Pick<FileStatus, 'mode' | 'isDirectory'>) => number;
type Clause = Readonly<{ classes: string; operator: string; letters: string }>;

const OCTAL = /^\s*\+?([01]?[0-7]{3})\s*$/;
const CLAUSE = /^\s*([ugoa]*)[-+=]*([-+=])([rwxXt]+)\s*$/;
/** The sticky bit goes with the rights of others. */
const BITS_OF_CLASS = { u: 0o700, g: 0o070, o: STICKY_BIT | 0o007 };

export function parseModeChange(spec: string): ModeChange | undefined {
  const [, octal] = OCTAL.exec(spec) ?? [];
  if (octal) return () => Number.parseInt(octal, 8);
  const clauses: Clause[] = [];
  for (const text of spec.replace(/[,\s]+$/, '').split(/,[,\s]*/)) {
    const [, classes = '', operator, letters] = CLAUSE.exec(text) ?? [];
    if (!operator || !letters) return undefined;
    clauses.push({ classes: classes.replaceAll('a', '') || 'ugo', operator, letters });
  }
  return ({ mode, isDirectory }) => {
    const isExecutable = isDirectory || (mode & 0o111) !== 0;
    let changed = 0;
    for (const [name, bits] of Object.entries(BITS_OF_CLASS)) {
      const clause = clauses.findLast(({ classes }) => classes.includes(name));
      changed |= bits & (clause ? apply(clause, mode, isExecutable) : mode);
    }
    return changed;
  };
}

function apply({ operator, letters }: Clause, mode: number, isExecutable: boolean): number {
  const bitsOf: Record<string, number> = {
    r: 0o444,
    w: 0o222,
    x: 0o111,
    X: isExecutable ? 0o111 : 0,
    t: STICKY_BIT,
  };
  const bits = [...letters].reduce((sum, letter) => sum | (bitsOf[letter] ?? 0), 0);
  if (operator === '=') return bits;
  return operator === '+' ? mode | bits : mode & ~bits;
}
