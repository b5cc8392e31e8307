// The command and the variables that a container's shell is given.

export type Variable = readonly [name: string, value: string];

/** Hadoop 3.5 needs Java 17, where these are required. */
const ADD_OPENS = [
  '--add-opens=java.base/java.lang=ALL-UNNAMED',
  '--add-exports=java.base/sun.net.dns=ALL-UNNAMED',
  '--add-exports=java.base/sun.net.util=ALL-UNNAMED',
].join(' ');

export function isVariableName(name: string): boolean {
  return /^[A-Za-z_]\w*$/.test(name);
}

/** Fills in the markers by which YARN's clients stay independent of the node's operating system. */
export function expandMarkers(text: string, logDir: string): string {
  const markers = { '<LOG_DIR>': logDir, '<CPS>': ':', '<ADD_OPENS>': ADD_OPENS, '{{': '$', '}}': '' };
  return Object.entries(markers).reduce((result, [marker, value]) => result.split(marker).join(value), text);
}

/** Makes a value that the shell would expand stay as it is. */
export function literal(value: string): string {
  return value.replace(/[$`"\\]/g, '\\$&');
}

/** Each variable after those that its value refers to. In a cycle, the one that was listed first goes last. */
export function inDependencyOrder(variables: readonly Variable[]): Variable[] {
  const waiting = new Map(variables);
  const ordered: Variable[] = [];
  const visit = (name: string): void => {
    const value = waiting.get(name);
    if (value === undefined) return;
    waiting.delete(name);
    for (const [, referenced = ''] of value.matchAll(/\$\{?#?(\w+)/g)) visit(referenced);
    ordered.push([name, value]);
  };
  for (const [name] of variables) visit(name);
  return ordered;
}
