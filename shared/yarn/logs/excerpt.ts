// A log as `yarn logs` prints it, whether it comes from a node or from HDFS.

export type LogFile = Readonly<{ name: string; sizeBytes: number; modified: string }>;
export type LogOrigin = Readonly<{ containerId: string; nodeId: string }>;
export type LogPlace = 'LOCAL' | 'AGGREGATED';

/** The first `wantedBytes` of a file, or the last if it is negative. */
export function rangeOf(sizeBytes: number, wantedBytes: number): [start: number, end: number] {
  if (wantedBytes < 0) return [Math.max(0, sizeBytes + wantedBytes), sizeBytes];
  return [0, Math.min(sizeBytes, wantedBytes)];
}

export function titleOf({ containerId, nodeId }: LogOrigin): string {
  return `Container: ${containerId} on ${nodeId}`;
}

export function headerOf(origin: LogOrigin, place: LogPlace, file: LogFile): Buffer {
  const title = titleOf(origin);
  const lines = [
    title,
    `LogAggregationType: ${place}`,
    '='.repeat(title.length),
    `LogType:${file.name}`,
    `LogLastModifiedTime:${file.modified}`,
    `LogLength:${file.sizeBytes}`,
    'LogContents:\n',
  ];
  return Buffer.from(lines.join('\n'));
}

export function footerOf(name: string, remark = ''): Buffer {
  const end = `End of LogType:${name}`;
  return Buffer.from(`${end}${remark}\n${'*'.repeat(end.length + 50)}\n\n`);
}
