/** As `engines` in package.json says. */
export const LEAST_NODE_MAJOR = 26;

/** What esbuild compiles for. */
export const NODE_TARGET = `node${LEAST_NODE_MAJOR}`;
