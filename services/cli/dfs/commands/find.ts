import { compileName } from '../../../../shared/hdfs/glob.ts';
import { parseArguments } from '../arguments.ts';
import { asUsage, UsageError } from '../errors.ts';
import type { ExistingItem } from '../item.ts';
import type { Printer } from '../output.ts';
import type { Shell } from '../shell.ts';
import { walk } from '../walk.ts';

/** False ends the work on this item. */
type Step = (item: ExistingItem, out: Printer) => boolean;

export async function find(shell: Shell, args: readonly string[]): Promise<void> {
  // HDFS has no links to follow.
  const { operands } = parseArguments(args, { flags: ['L', 'H'], least: 1, keepsUnknown: true });
  const firstStep = operands.findIndex((word) => word.startsWith('-'));
  const steps = parseExpression(firstStep < 0 ? [] : operands.splice(firstStep));
  const paths = operands.length > 0 ? operands : ['.'];
  await walk(shell, paths, (item, out) => steps.every((step) => step(item, out)), { recursive: true });
}

/** "And" is the only operator, so neither it nor a bracket changes the meaning. */
function parseExpression(words: string[]): Step[] {
  const steps: Step[] = [];
  let prints = false;
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (word === '-name' || word === '-iname') {
      const pattern = words.shift();
      if (pattern === undefined) throw new UsageError(`${word} needs a pattern`);
      steps.push(nameTest(pattern, word === '-iname'));
    } else if (word === '-print' || word === '-print0') {
      steps.push(printing(word === '-print' ? '\n' : '\0'));
      prints = true;
    } else if (!['-a', '-and', '(', ')'].includes(word)) throw new Error(`Unexpected argument: ${word}`);
  }
  return prints ? steps : [...steps, printing('\n')];
}

function nameTest(pattern: string, ignoresCase: boolean): Step {
  const fold = (text: string): string => (ignoresCase ? text.toLowerCase() : text);
  const isMatch = asUsage(() => compileName(fold(pattern)));
  return ({ status }) => isMatch(fold(status.name));
}

function printing(ending: string): Step {
  return ({ label }, out) => {
    out.print(label, ending);
    return true;
  };
}
