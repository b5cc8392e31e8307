import { fork } from 'node:child_process';
import { leaveHeapRoomForBuffers } from '../../../shared/host/real/heap.ts';
import { asError } from '../../../shared/util/errors.ts';
import type { Layout } from '../../cluster/edge/layout.ts';
import type { ClusterOptions } from '../../cluster/edge/options.ts';
import type { Mode } from '../../cluster/edge/spec.ts';
import type { ClusterStatus } from '../../cluster/edge/status.ts';
import { printStatus, printWarning } from './output.ts';
import { onStopSignal } from './signals.ts';

type UpOptions = ClusterOptions &
  Mode &
  Layout &
  Readonly<{ detach?: boolean; json?: boolean; reportToParent?: boolean }>;

/** How a start went. */
type Report = Readonly<{ status: ClusterStatus; warnings: readonly string[] } | { failure: string }>;

export async function up(dir: string, options: UpOptions): Promise<void> {
  if (options.reportToParent) await serveForParent(dir, options);
  else if (options.detach) show(await startInBackground(), options);
  else await serve(dir, options, (report) => show(report, options));
}

/** A parent that goes before it has its report was interrupted, and so is the start. */
function serveForParent(dir: string, options: UpOptions): Promise<void> {
  const interrupt = (): void => void process.kill(process.pid, 'SIGTERM');
  if (!process.connected) return Promise.resolve();
  process.once('disconnect', interrupt);
  return serve(dir, options, (report) => {
    process.off('disconnect', interrupt);
    tellParent(report);
  });
}

/** Runs the cluster in this process until it is told to stop. */
async function serve(dir: string, options: UpOptions, announce: (report: Report) => void): Promise<void> {
  const interrupted = Promise.withResolvers<void>();
  const start = new AbortController();
  onStopSignal(() => {
    start.abort(new Error('Interrupted while starting'));
    interrupted.resolve();
  });
  const { startClusterIn } = await import('../../cluster/edge/supervisor.ts');
  const cluster = await startClusterIn(dir, { ...options, signal: start.signal }).catch((error) =>
    announce({ failure: explain(error) }),
  );
  if (!cluster) return;
  announce({ status: cluster.status(), warnings: cluster.warnings });
  leaveHeapRoomForBuffers();
  await Promise.race([interrupted.promise, cluster.stopped]);
  await cluster.stop();
}

function startInBackground(): Promise<Report> {
  const [, script = '', ...args] = process.argv;
  const child = fork(script, [...args, '--report-to-parent'], { detached: true, stdio: 'ignore' });
  child.unref();
  return new Promise((resolve, reject) => {
    child.on('error', reject);
    child.on('disconnect', () =>
      resolve({ failure: 'The cluster died while starting. Without --detach it shows why.' }),
    );
    child.on('message', (report: Report) => {
      resolve(report);
      child.disconnect();
    });
  });
}

function tellParent(report: Report): void {
  // If the parent has gone, nobody is waiting for the news.
  process.send?.(report, () => {});
}

function show(report: Report, options: UpOptions): void {
  if ('failure' in report) throw new Error(report.failure);
  for (const warning of report.warnings) printWarning(warning);
  printStatus(report.status, options);
}

function explain(error: unknown): string {
  const { message } = asError(error);
  return message.includes('EADDRINUSE')
    ? `${message}. To take free ports instead, add --random-ports.`
    : message;
}
