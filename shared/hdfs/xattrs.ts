import { HadoopIllegalArgumentException } from '../protocol/exceptions.ts';
import { type XAttr, XAttrSetFlag } from '../protocol/hdfs/client/xattrs.ts';
import { Topic } from './topic.ts';
import type { FileData } from './types.ts';
import { fullName } from './xattr-codec.ts';

const NAMESPACES = ['USER', 'TRUSTED', 'SECURITY', 'SYSTEM', 'RAW'] as const;

/** Both are allowed by default. */
export type SetXAttrOptions = Readonly<{ create?: boolean; replace?: boolean }>;

/** Extended attributes. A name starts with its namespace, as in `user.origin`. */
export class XAttrs extends Topic {
  /** The named attributes, which must all exist, or else all that the user may see. */
  async get(path: string, names: readonly string[] = []): Promise<Map<string, Buffer>> {
    const request = { src: this.resolve(path), xAttrs: names.map(parseXAttrName) };
    const { xAttrs } = await this.nameNode.call('getXAttrs', request);
    return new Map(xAttrs.map((xAttr) => [fullName(xAttr), xAttr.value ?? Buffer.alloc(0)]));
  }

  async list(path: string): Promise<string[]> {
    return (await this.nameNode.call('listXAttrs', { src: this.resolve(path) })).xAttrs.map(fullName);
  }

  async set(path: string, name: string, value?: FileData, options: SetXAttrOptions = {}): Promise<void> {
    const { create = true, replace = true } = options;
    await this.nameNode.call('setXAttr', {
      src: this.resolve(path),
      xAttr: { ...parseXAttrName(name), value: value === undefined ? undefined : Buffer.from(value) },
      flag: (create ? XAttrSetFlag.create : 0) | (replace ? XAttrSetFlag.replace : 0),
    });
  }

  async remove(path: string, name: string): Promise<void> {
    await this.nameNode.call('removeXAttr', { src: this.resolve(path), xAttr: parseXAttrName(name) });
  }
}

export function parseXAttrName(text: string): XAttr {
  const [, prefix, name] = /^([^.]{3,})\.(.*)$/s.exec(text) ?? [];
  if (name === '') throw HadoopIllegalArgumentException('XAttr name cannot be empty.');
  const namespace = NAMESPACES.find((known) => known === prefix?.toUpperCase());
  if (namespace && name) return { namespace, name, value: undefined };
  throw HadoopIllegalArgumentException(
    "An XAttr name must be prefixed with user/trusted/security/system/raw, followed by a '.'",
  );
}
