import { readFile } from 'node:fs/promises';
import { parse } from 'yaml';
import { z } from 'zod';
import { ConfigurationError } from '../../../shared/config/configuration.ts';
import { asError } from '../../../shared/util/errors.ts';
import { decodeText } from '../../../shared/util/text.ts';

const ConfigFile = z.strictObject({
  nodes: z.coerce.number().optional(),
  racks: z.coerce.number().optional(),
  confDir: z.string().optional(),
  labels: z.record(z.string(), z.string()).optional(),
  load: z.array(z.string()).optional(),
  set: z.record(z.string(), z.string()).optional(),
});

export async function parseConfigFile(path: string): Promise<z.infer<typeof ConfigFile>> {
  try {
    const text = decodeText(await readFile(path));
    // The failsafe schema keeps every value as it was typed. Otherwise a umask of 022 would become 22.
    return ConfigFile.parse(parse(text, { schema: 'failsafe' }) ?? {});
  } catch (error) {
    const reason = error instanceof z.ZodError ? z.prettifyError(error) : asError(error).message;
    throw new ConfigurationError(`${path}: ${reason}`);
  }
}
