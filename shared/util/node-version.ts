/** As `engines` in package.json says. */
export const LEAST_NODE_MAJOR = 26;
