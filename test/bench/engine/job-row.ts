// One of examples/ beside the same job on Spark and on PySpark. Each runs first on a tenth of the input,
// which warms the peers up and shows how our time grows.

import type { Hdfs } from '../../../shared/hdfs/edge/index.ts';
import { realClock } from '../../../shared/host/real/clock.ts';
import { TimeoutError, withTimeout } from '../../../shared/host/time.ts';
import { examplePath } from '../../support/example-data.ts';
import { connect } from '../built-client.ts';
import { type Minidoop, minidoop, withCluster } from '../clusters.ts';
import type { Comparison, Row } from '../row.ts';
import type { Inputs } from './inputs.ts';
import type { Output } from './outputs.ts';
import { SUBMIT } from './resources.ts';
import { type RunJob, withSpark } from './spark.ts';

const SIZE_MB = positiveVariable('BENCH_MB', 1000);
const PEER_LIMIT_S = positiveVariable('BENCH_PEER_LIMIT_S', 120);

const PEERS = [
  { language: 'java', against: 'Spark on the JVM' },
  { language: 'python', against: 'PySpark', target: 3 },
] as const;

type Workload<T> = Readonly<{
  title: string;
  example: string;
  inputs(sizeBytes: number): Inputs;
  args(inputFolder: string, outputFolder: string): string[];
  output: Output<T>;
}>;

type Turn<T> = Readonly<{ seconds: number; output: T }>;
type OurTurn<T> = Turn<T> & Readonly<{ input: string }>;

export function jobRow<T>(workload: Workload<T>): Row {
  return {
    work: `${workload.title}, ${SIZE_MB} MB`,
    unit: 's',
    better: 'lower',
    target: 2,
    measure: () =>
      withCluster(minidoop, async (cluster) => {
        const fs = await connect({ hadoopConf: cluster.confDir });
        return compare(workload, cluster, fs).finally(() => fs.close());
      }),
  };
}

async function compare<T>(workload: Workload<T>, cluster: Minidoop, fs: Hdfs): Promise<Comparison[]> {
  const submit: RunJob = async (name, args) =>
    (await cluster.cli([...SUBMIT, examplePath(name), ...args])).stdout;

  let turns = 0;

  async function turn(run: RunJob, input: string): Promise<Turn<T>> {
    const folder = `/output/${turns++}`;
    const startMs = performance.now();
    const printed = await run(workload.example, workload.args(input, folder));
    const seconds = (performance.now() - startMs) / 1000;
    const output = await workload.output.read({ fs, folder, printed });
    await fs.delete(folder, { recursive: true });
    return { seconds, output };
  }

  async function ourTurn(sizeMb: number): Promise<OurTurn<T>> {
    const input = `/input/${sizeMb}`;
    for (const [name, chunks] of Object.entries(workload.inputs(sizeMb * 1e6))) {
      await fs.writeFile(`${input}/${name}`, chunks);
    }
    return { ...(await turn(submit, input)), input };
  }

  async function peerSeconds(run: RunJob, ours: OurTurn<T>): Promise<number> {
    const limited: RunJob = (...job) =>
      withTimeout(realClock(), PEER_LIMIT_S * 1000, 'in a job', run(...job));
    const { seconds, output } = await turn(limited, ours.input);
    workload.output.assertSame(ours.output, output);
    return seconds;
  }

  const tenth = await ourTurn(SIZE_MB / 10);
  const whole = await ourTurn(SIZE_MB);
  const comparisons: Comparison[] = [];
  for (const { language, ...peer } of PEERS) {
    const figure = await withSpark(
      { language, serializer: 'Kryo', confDir: cluster.confDir },
      async (run) => {
        await peerSeconds(run, tenth);
        return { peer: await peerSeconds(run, whole) };
      },
    ).catch((error) => {
      if (error instanceof TimeoutError) return { peer: PEER_LIMIT_S, wasStopped: true };
      throw error;
    });
    comparisons.push({ ...peer, ...figure, ours: whole.seconds });
  }
  const against = `10 times ours on ${SIZE_MB / 10} MB`;
  return [...comparisons, { against, ours: whole.seconds, peer: 10 * tenth.seconds, target: 1 }];
}

function positiveVariable(name: string, usual: number): number {
  const value = Number(process.env[name] ?? usual);
  if (value > 0) return value;
  throw new RangeError(`${name} must be a positive number, not "${process.env[name]}"`);
}
