import { Document, visit } from 'yaml';
import { scenarioOf, type Trial } from './seed.ts';

/** A scenario file with a line for each event. `path` is where it will lie. */
export function scenarioText(trial: Trial, path: string, violation?: string): string {
  const document = new Document(scenarioOf(trial), { aliasDuplicateObjects: false });
  const notes = [...(violation?.split('\n') ?? []), replayCommand(trial, path)];
  document.commentBefore = notes.map((line) => ` ${line}`).join('\n');
  visit(document, {
    Map(_, map) {
      map.flow = map.has('at') || map.has('names') || map.items.length === 0;
    },
  });
  return document.toString({ lineWidth: 0 });
}

export function replayCommand({ seed }: Trial, path: string): string {
  return `minidoop scenario run --sim --seed ${seed} ${path}`;
}
