export function totalLength(pieces: readonly Buffer[]): number {
  return pieces.reduce((sum, piece) => sum + piece.length, 0);
}

/** `subarray` for bytes that come in several pieces. Copies nothing, and leaves out empty pieces. */
export function slicePieces(
  pieces: readonly Buffer[],
  start: number,
  end = Number.POSITIVE_INFINITY,
): Buffer[] {
  const slices: Buffer[] = [];
  let offset = 0;
  for (const piece of pieces) {
    const from = Math.max(start - offset, 0);
    const to = Math.min(end - offset, piece.length);
    if (from < to) slices.push(piece.subarray(from, to));
    offset += piece.length;
  }
  return slices;
}
