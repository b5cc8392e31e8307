import { isUtf8 } from 'node:buffer';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';

/** A name that is not UTF-8 is refused. As a string it would lead nowhere, and a copy would miss its file. */
export function namesInFolder(folder: string): string[] {
  return readdirSync(folder, 'buffer').map((name) => {
    if (!isUtf8(name)) throw new Error(`${join(folder, `${name}`)} has a name that is not UTF-8. Rename it.`);
    return name.toString();
  });
}
