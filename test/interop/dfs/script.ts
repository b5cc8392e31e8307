import { readFileSync } from 'node:fs';
import { userInfo } from 'node:os';

export function readScript(variables: Readonly<Record<string, string>>) {
  const spell = (word: string) => word.replaceAll('␣', ' ').replace(/\$\w+/g, (name) => variables[name]);
  return readFileSync(new URL('script.txt', import.meta.url), 'utf8')
    .split('\n')
    .filter((line) => /^[^#]/.test(line))
    .map((line) => {
      const [, user = userInfo().username, command, input = ''] =
        /^(?:@(\w+) )?(.*?)(?: <(.*))?$/.exec(line) ?? [];
      return { line, user, args: command.split(' ').map(spell), input };
    });
}
