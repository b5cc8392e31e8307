/** The text of a file that a person saved: UTF-8, or whatever its byte order mark says. */
export async function decodeText(bytes: Uint8Array): Promise<string> {
  // Loaded late, because most commands read no such file.
  const { legacyHookDecode } = await import('@exodus/bytes/encoding-lite.js');
  return legacyHookDecode(bytes);
}
