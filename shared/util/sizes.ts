const PREFIXES = ['K', 'M', 'G', 'T', 'P', 'E'];

/** As Hadoop prints it: `1023`, `1 K`, `1.5 M`. Only an exact multiple has no decimal. */
export function formatSize(size: number | bigint, decimals = 1): string {
  const bytes = Number(size);
  if (bytes < 0) return `-${formatSize(-bytes, decimals)}`;
  if (bytes < 1024) return `${bytes}`;
  let scaled = bytes / 1024;
  let prefix = 0;
  for (; Number(scaled.toFixed(decimals)) >= 1024; prefix++) scaled /= 1024;
  return `${BigInt(size) % 1024n ** BigInt(prefix + 1) === 0n ? scaled : scaled.toFixed(decimals)} ${PREFIXES[prefix]}`;
}

/** `512 B`, `1 KB`, `1.50 MB` */
export function formatBytes(bytes: number): string {
  return bytes < 1024 ? `${bytes} B` : `${formatSize(bytes, 2)}B`;
}
