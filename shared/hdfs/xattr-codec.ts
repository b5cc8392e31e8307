// An attribute as text, in `setfattr`, `getfattr` and WebHDFS. A value is "quoted", 0xHEX or 0sBASE64.

import { IOException } from '../protocol/exceptions.ts';
import type { XAttr } from '../protocol/hdfs/client/xattrs.ts';

export type XAttrEncoding = 'TEXT' | 'HEX' | 'BASE64';

/** Such as `user.colour`. */
export function fullName({ namespace, name }: Pick<XAttr, 'namespace' | 'name'>): string {
  return `${namespace.toLowerCase()}.${name}`;
}

export function encodeXAttrValue(value: Buffer, encoding: XAttrEncoding): string {
  if (encoding === 'TEXT') return `"${value}"`;
  return encoding === 'HEX' ? `0x${value.toString('hex')}` : `0s${value.toString('base64')}`;
}

/** Text in none of the three forms stands for itself. */
export function decodeXAttrValue(text: string): Buffer {
  if (/^".*"$/s.test(text)) return Buffer.from(text.slice(1, -1));
  if (/^0s/i.test(text)) return Buffer.from(text.slice(2), 'base64');
  return /^0x/i.test(text) ? decodeHex(text.slice(2)) : Buffer.from(text);
}

function decodeHex(digits: string): Buffer {
  const failure = (reason: string): Error =>
    IOException(`org.apache.commons.codec.DecoderException: ${reason}`);
  if (digits.length % 2 !== 0) throw failure('Odd number of characters.');
  const stray = /[^\da-f]/i.exec(digits);
  if (stray) throw failure(`Illegal hexadecimal character ${stray[0]} at index ${stray.index}`);
  return Buffer.from(digits, 'hex');
}
