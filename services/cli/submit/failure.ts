import { fileURLToPath } from 'node:url';
import { inspect } from 'node:util';
import { hasCode } from '../../../shared/util/errors.ts';
import { COMPILE_FAILED } from './compile.ts';

const INSTALLATION_URL = new URL('.', import.meta.url).href;
const OUR_PLACES = [
  INSTALLATION_URL,
  fileURLToPath(INSTALLATION_URL),
  '/minidoop-container.mjs:',
  'minidoop:stage-',
  'node:internal/',
];
/** The last frame of an error with properties is followed by their opening brace. */
const FRAME = /\n +at (.*?)(?=( \{)?$)/gm;
const BUILT_IN = /\((<anonymous>|index \d+)\)$/;

/** An uncaught error as its job's author needs it: without the frames of minidoop and Node.js. */
export function describeFailure(error: unknown): string {
  if (!(error instanceof Error)) return inspect(error);
  if (hasCode(error, COMPILE_FAILED) || hasCode(error, 'ERR_MODULE_NOT_FOUND')) return error.message;
  const [, thrownAt = ''] = new RegExp(FRAME).exec(error.stack ?? '') ?? [];
  // The properties of our own errors repeat their messages.
  const text = thrownAt.includes(INSTALLATION_URL) && !error.cause ? `${error.stack}` : inspect(error);
  return text.replace(FRAME, (frame, place: string) =>
    BUILT_IN.test(place) || OUR_PLACES.some((ours) => place.includes(ours)) ? '' : frame,
  );
}
