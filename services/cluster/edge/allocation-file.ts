import { readFile } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import {
  ALLOCATION_FILE_NAME,
  allocationFile,
  allocationText,
} from '../../../shared/config/allocation-file.ts';
import { ConfigurationError } from '../../../shared/config/configuration.ts';
import { asError, hasCode } from '../../../shared/util/errors.ts';
import { decodeText } from '../../../shared/util/text.ts';
import type { Values } from '../settings.ts';

/**
 * Adds the text of the FairScheduler's allocation file, which the settings name or `folder` holds.
 * A missing one is left for that scheduler to refuse: under the other, the key is a harmless leftover.
 */
export async function withAllocationFile(values: Values, folder: string | undefined): Promise<Values> {
  const named = values[allocationFile.key]?.trim().replace(/^file:(\/\/)?/, '');
  if (!named) {
    const text = folder && (await readIfPresent(resolve(folder, ALLOCATION_FILE_NAME)));
    return text ? { ...values, [allocationText.key]: text } : values;
  }
  const path = resolve(folder ?? '.', named);
  // A folder that was copied from a cluster still names the file by its path there.
  const text =
    (await readIfPresent(path)) ?? (folder && (await readIfPresent(resolve(folder, basename(path)))));
  return { ...values, [allocationFile.key]: path, [allocationText.key]: text ?? '' };
}

async function readIfPresent(path: string): Promise<string | undefined> {
  try {
    return decodeText(await readFile(path));
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return undefined;
    throw new ConfigurationError(`${path}: ${asError(error).message}`);
  }
}
