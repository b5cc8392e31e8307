import type { ClusterStatus } from '../../cluster/edge/status.ts';

export function printStatus(status: ClusterStatus, { json }: Readonly<{ json?: boolean }>): void {
  console.log(json ? JSON.stringify(status) : formatStatus(status));
}

export function printWarning(warning: string): void {
  console.error(`minidoop: ${warning}`);
}

function formatStatus({ pid, hdfs, webhdfs, yarn, admin, confDir, dir, nodes }: ClusterStatus): string {
  const places = [
    ['HDFS', hdfs],
    ['WebHDFS', `${webhdfs}/webhdfs/v1/`],
    ['YARN', `${yarn}/ws/v1/cluster`],
    ['Admin API', `${admin}/api/v1/cluster`],
    ['Hadoop conf', confDir],
    ['Logs', `${dir}/logs`],
  ];
  const members = nodes.map(({ name, role, rack = '-', state, pid = '-' }) => [
    name,
    role,
    rack,
    state,
    `${pid}`,
  ]);
  const heading = ['NODE', 'ROLE', 'RACK', 'STATE', 'PID'];
  return [`minidoop is up (pid ${pid})`, columns(places), columns([heading, ...members])].join('\n\n');
}

function columns(rows: readonly (readonly string[])[]): string {
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const widths = rows[0]?.map((_, column) => widthOf(column) + 2) ?? [];
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('')
        .trimEnd(),
    )
    .join('\n');
}
