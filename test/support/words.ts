/** Lines of made-up words, the same on every call. */
export function sampleText(lines: number) {
  const line = (row: number) =>
    Array.from({ length: 1 + (row % 9) }, (_, column) => `w${(row * 31 + column * column * 7) % 211}`).join(
      ' ',
    );
  return Array.from({ length: lines }, (_, row) => `${line(row)}\n`).join('');
}

/** A word count made without the engine. */
export function countWords(text: string) {
  const counts = new Map<string, number>();
  for (const word of text.match(/\S+/g) ?? []) counts.set(word, (counts.get(word) ?? 0) + 1);
  return counts;
}
