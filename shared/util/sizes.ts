const PREFIXES = ['K', 'M', 'G', 'T', 'P', 'E'];

/** As Hadoop prints it: `1023`, `1 K`, `1.5 M`. Only an exact multiple has no decimals. */
export function formatSize(bytes: number, decimals = 1): string {
  if (bytes < 1024) return `${bytes}`;
  let scaled = bytes / 1024;
  let prefix = 0;
  for (; Number(scaled.toFixed(decimals)) >= 1024; prefix++) scaled /= 1024;
  return `${Number.isInteger(scaled) ? scaled : scaled.toFixed(decimals)} ${PREFIXES[prefix]}`;
}

/** `512 B`, `1 KB`, `1.50 MB` */
export function formatBytes(bytes: number): string {
  return bytes < 1024 ? `${bytes} B` : `${formatSize(bytes, 2)}B`;
}
