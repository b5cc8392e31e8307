// What YARN starts in a container. An older Node.js would meet the program itself with a syntax error.
import { LEAST_NODE_MAJOR } from '../../../shared/util/node-version.ts';

export const LAUNCHER_FILE = 'minidoop-launcher.cjs';
/** Holds the ApplicationMaster and the executor, and needs nothing but Node.js. */
export const PROGRAM_FILE = 'minidoop-container.mjs';

/** It looks in the working folder, since its own file is a link into YARN's cache. */
export const LAUNCHER = `
if (parseInt(process.versions.node) < ${LEAST_NODE_MAJOR}) {
  console.error(process.env.NM_HOST + ' has Node.js ' + process.versions.node +
    ', but minidoop needs ${LEAST_NODE_MAJOR} or later: install that there, or ship it with --node-archive.');
  process.exit(1);
}
import(require('url').pathToFileURL('${PROGRAM_FILE}').href);
`;
