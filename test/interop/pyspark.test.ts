// The engine beside PySpark in local mode. Both read the same files from one minidoop cluster.
import { fileURLToPath } from 'node:url';
import { startCluster } from 'minidoop';
import { createContext, HashPartitioner, type RDD } from 'minidoop/engine';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { examplePath, savedParts, text, writeExampleInputs } from '../support/example-data.ts';
import { installPython, runTool } from './harness/index.ts';
import { READS, writeLayouts } from './pyspark/layouts.ts';
import { AS_IN_SCALA, ORDERED, PLACED, SPREAD, STRING_KEYS, sourcesOf } from './pyspark/operators.ts';

// The examples run as they are, in this process, on a context that the test can listen to.
vi.mock('minidoop/engine', async (importOriginal) => {
  const engine = await importOriginal<typeof import('minidoop/engine')>();
  return { ...engine, createContext: vi.fn(engine.createContext) };
});

/** From the partitions of each stage under the Scala API's rules, to those under PySpark's. */
type Departure = (stages: number[]) => number[];
const none: Departure = (stages) => stages;
const countsBeforeSampling: Departure = (stages) => stages.toSpliced(-2, 0, stages.at(-2));
const joinsAsUnion: Departure = ([left, right, ...later]) => [left + right, ...later.map(() => left + right)];

const EXAMPLES = [
  { name: 'word-count', args: ['/in/text'], saves: true, departure: countsBeforeSampling },
  { name: 'tera-sort', args: ['/in/rows'], saves: true, departure: countsBeforeSampling },
  { name: 'page-rank', args: ['/in/links', '3'], saves: true, departure: none },
  { name: 'log-analysis', args: ['/in/log'], saves: false, departure: none },
  { name: 'skewed-join', args: ['/in/orders', '/in/customers'], saves: false, departure: joinsAsUnion },
];
const CODECS = ['GzipCodec', 'DefaultCodec', 'BZip2Codec', 'SnappyCodec', 'Lz4Codec'];

const call = (name: string, ...args: unknown[]) => `${name}(${JSON.stringify(args).slice(1, -1)})`;
const python = {
  example: ({ name, args, saves }: (typeof EXAMPLES)[number]) =>
    `examples.${name.replace('-', '_')}(sc, *${JSON.stringify(saves ? [...args, `/spark/${name}`] : args)})`,
  read: ([method, ...args]: (typeof READS)[number]) => call(`sc.${method}`, ...args),
  count: (rdd: string) => `${rdd}.getNumPartitions()`,
  save: (codec: string) =>
    `sc.textFile('/in/text').saveAsTextFile('/spark/${codec}', 'org.apache.hadoop.io.compress.${codec}')`,
  place: (key: string) => call('sc._jvm.org.apache.spark.HashPartitioner(1009).getPartition', key),
  readOurs: "sc.textFile('/ours/gzip')",
};

const cluster = await startCluster({ nodes: 1, set: { 'dfs.namenode.fs-limits.min-block-size': '512' } });
const { fs } = cluster;
const conf = { 'spark.executor.instances': '1', 'spark.executor.cores': '2' };
const sc = await createContext({ cluster, conf });
let spark: Record<string, { value: unknown[][]; stages: number[] }>;

beforeAll(async () => {
  await Promise.all([writeExampleInputs(fs), writeLayouts(fs)]);
  await fs.writeFile(
    '/in/rows',
    [...Array(2000).keys()].map((n) => `${Math.sin(n + 1)}\n`),
  );
  await sc.textFile('/in/text').saveAsTextFile('/ours/gzip', 'gzip');

  const expressions = [
    ...EXAMPLES.map(python.example),
    ...[...ORDERED, ...PLACED, ...SPREAD].map(([rdd]) => rdd),
    ...AS_IN_SCALA.map(([rdd]) => python.count(rdd)),
    ...READS.map(python.read),
    ...CODECS.map(python.save),
    ...STRING_KEYS.map(python.place),
    python.readOurs,
  ];
  const { sparkSubmit, sparkEnv } = await installPython();
  const script = fileURLToPath(new URL('pyspark/evaluate.py', import.meta.url));
  const args = [
    '--master',
    'local[2]',
    '--conf',
    'spark.ui.enabled=false',
    script,
    JSON.stringify(expressions),
  ];
  const env = { ...cluster.env, ...sparkEnv, PYTHONDONTWRITEBYTECODE: '1' };
  spark = JSON.parse((await runTool(sparkSubmit, args, { env })).stdout);
});

afterAll(async () => {
  await sc.stop();
  await cluster.stop();
});

/** Through JSON as Python's are, so a missing side of a join is null. */
const partitionsOf = async (rdd: RDD<unknown>) => JSON.parse(JSON.stringify(await rdd.glom().collect()));
const unordered = (records: unknown[]) => records.map((record) => JSON.stringify(record)).sort();

describe('operators', () => {
  const sources = sourcesOf(sc);

  test.each(ORDERED)('%s', async (rdd, make) => {
    expect(await partitionsOf(make(sources))).toEqual(spark[rdd].value);
  });

  test.each(PLACED)('%s', async (rdd, make) => {
    expect((await partitionsOf(make(sources))).map(unordered)).toEqual(spark[rdd].value.map(unordered));
  });

  test.each(SPREAD)('%s', async (rdd, make) => {
    const partitions = await partitionsOf(make(sources));
    expect(partitions).toHaveLength(spark[rdd].value.length);
    expect(unordered(partitions.flat())).toEqual(unordered(spark[rdd].value.flat()));
  });

  test.each(AS_IN_SCALA)('%s', async (rdd, make) => {
    expect(await make(sources).getNumPartitions()).toBe(spark[python.count(rdd)].value);
  });

  test.each(STRING_KEYS)('the partition of %j', (key) => {
    expect(new HashPartitioner(1009).getPartition(key)).toBe(spark[python.place(key)].value);
  });
});

describe('files', () => {
  test.for(READS)('%s of %s in %s', async (read) => {
    const [method, path, minPartitions] = read;
    const partitions = await partitionsOf(sc[method](path, minPartitions));
    const comparable = method === 'textFile' ? (lines: unknown[]) => lines : unordered;
    expect(partitions.map(comparable)).toEqual(spark[python.read(read)].value.map(comparable));
  });

  const lines = text.split('\n').slice(0, -1);

  test.each(CODECS)("we read what Spark's %s wrote", async (codec) => {
    expect(await sc.textFile(`/spark/${codec}`).collect()).toEqual(lines);
  });

  test('Spark reads our gzip', () => {
    expect(spark[python.readOurs].value.flat()).toEqual(lines);
  });
});

test.each(EXAMPLES)('the example $name', async (example) => {
  const { name, args, saves, departure } = example;
  const { printed, stages } = await runExample(name, saves ? [...args, `/ours/${name}`] : args);
  const expected = spark[python.example(example)];

  expect(printed).toEqual(expected.value);
  expect(departure(stages)).toEqual(expected.stages);
  if (!saves) return;
  const [ours, theirs] = await Promise.all(['ours', 'spark'].map((who) => savedParts(fs, `/${who}/${name}`)));
  expect(ours).toHaveLength(theirs.length);
  const comparable = (lines: string[]) => (name === 'page-rank' ? lines.map(roundRank).sort() : lines);
  expect(comparable(ours.flat())).toEqual(comparable(theirs.flat()));
});

/** The order of a sum shows in its last digits. */
function roundRank(line: string) {
  return line.replace(/\t(.*)/, (_, rank) => `\t${Number(rank).toFixed(9)}`);
}

/** Gives the number of partitions of each stage, which are its tasks while none are packed. */
async function runExample(name: string, args: string[]) {
  const context = await createContext({ cluster, conf: { ...conf, 'spark.sql.adaptive.enabled': 'false' } });
  vi.mocked(createContext).mockResolvedValueOnce(context);
  const stages: number[] = [];
  context.addListener((event) => event.kind === 'stageStarted' && stages.push(event.tasks));
  const printed: string[] = [];
  const log = vi.spyOn(console, 'log').mockImplementation((line) => printed.push(line));
  const { argv } = process;
  onTestFinished(() => {
    log.mockRestore();
    process.argv = argv;
  });
  process.argv = [process.execPath, name, ...args];
  await import(examplePath(name));
  return { printed, stages };
}
