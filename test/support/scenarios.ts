import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseScenario } from '../../services/simulator/scenario/parse.ts';
import { PROJECT_ROOT } from './cli.ts';

/** Relative to the project's root. */
export const SHIPPED_SCENARIOS = globSync('test/scenarios/*.yaml', { cwd: PROJECT_ROOT }).sort();

export function readShipped(path: string) {
  return readFileSync(join(PROJECT_ROOT, path), 'utf8');
}

export function parseShipped(path: string) {
  return parseScenario(readShipped(path), path).scenario;
}
