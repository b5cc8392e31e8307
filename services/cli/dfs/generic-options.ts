import { UsageError } from './errors.ts';

type Settings = Record<string, string>;

export const GENERIC_OPTIONS_USAGE = `Generic options supported are:
-conf <configuration file>        specify an application configuration file
-D <property=value>               define a value for a given property
-fs <file:///|hdfs://namenode:port> specify default filesystem URL to use, overrides 'fs.defaultFS' property from configurations.

The general command line syntax is:
command [genericOptions] [commandOptions]
`;

/** Takes `-conf`, `-fs` and `-D` from the front of the arguments. Of these, the later in that list wins. */
export async function parseGenericOptions(
  args: readonly string[],
): Promise<{ settings: Settings; rest: string[] }> {
  const rest = [...args];
  const files: string[] = [];
  const defaultFs: Settings = {};
  const defined: Settings = {};
  while (/^-(D|fs$|conf$)/.test(rest[0] ?? '')) {
    const option = rest.shift();
    const value = /^-D(.+)/s.exec(option ?? '')?.[1] ?? rest.shift();
    if (value === undefined) throw new UsageError(`Missing argument for option: ${option?.slice(1)}`);
    if (option === '-conf') files.push(value);
    else if (option === '-fs')
      defaultFs['fs.defaultFS'] = /:\/|^file:/.test(value) ? value : `hdfs://${value}`;
    else Object.assign(defined, parseDefinition(value));
  }
  const fromFiles = files.length > 0 ? await readFiles(files) : {};
  // Hadoop's parser drops each `--`, so that no command ever sees one.
  return { settings: { ...fromFiles, ...defaultFs, ...defined }, rest: rest.filter((word) => word !== '--') };
}

function parseDefinition(text: string): Settings {
  const equals = text.indexOf('=');
  if (equals < 1) throw new UsageError(`-D takes property=value, not "${text}"`);
  return { [text.slice(0, equals)]: text.slice(equals + 1) };
}

async function readFiles(paths: readonly string[]): Promise<Settings> {
  const { readSiteFiles } = await import('../../../shared/config/edge/hadoop-folder.ts');
  return readSiteFiles(paths);
}
