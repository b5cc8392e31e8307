import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { distributedShell } from '../../interop/harness/index.ts';
import { type Contestant, daemons, type Minidoop, minidoop, withCluster } from '../clusters.ts';
import { elapsedMs, medians } from '../measure.ts';
import type { Row } from '../row.ts';

const JOB = fileURLToPath(new URL('../trivial-job.ts', import.meta.url));

// Each turn starts a client, an ApplicationMaster and one more container, and ends when the client exits.

function submitMs(cluster: Minidoop): Promise<number> {
  return elapsedMs(async () => {
    const { stdout } = await cluster.cli(['submit', '--num-executors', '1', JOB]);
    assert.equal(stdout, '42\n');
  });
}

function shellMs({ confDir }: Contestant): Promise<number> {
  return elapsedMs(() => distributedShell('true', 1, { confDir }));
}

async function compare(ours: Minidoop, yarn: Contestant) {
  const { submit, shell, peer } = await medians(
    { warmUps: 1, runs: 5 },
    { submit: () => submitMs(ours), shell: () => shellMs(ours), peer: () => shellMs(yarn) },
  );
  return [
    { against: 'distributed shell on YARN (ours: minidoop submit)', ours: submit, peer },
    { against: 'distributed shell on YARN (ours: the same Java program)', ours: shell, peer },
  ];
}

export default {
  work: 'A trivial application, submitted to finished',
  unit: 'ms',
  better: 'lower',
  target: 10,
  measure: () => withCluster(minidoop, (ours) => withCluster(daemons, (yarn) => compare(ours, yarn))),
} satisfies Row;
