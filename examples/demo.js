// Counts words on a cluster that loses a worker halfway: npm run demo
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { startCluster } from 'minidoop';
import { createContext } from 'minidoop/engine';

const PATH = '/books/fable.txt';
const REPLICAS = 3;
const WORDS = 'the elephant never forgets a block but yarn tangles when one rack goes dark'.split(' ');

const cluster = await startCluster({ nodes: 6, racks: 2, set: { 'dfs.blocksize': '1m' } });
try {
  console.log(`Started 6 workers on 2 racks, at ${cluster.hdfs}`);
  const text = makeText(200_000);
  await cluster.fs.writeFile(PATH, text);
  const before = await holdersOfEachBlock();
  console.log(`Stored ${PATH}: ${(text.length / 2 ** 20).toFixed(1)} MiB in ${before.length} blocks\n`);

  const counts = await countWhileLosingAWorker();
  assert.deepEqual(new Map(counts), countPlainly(text));
  console.log(`\nAll ${counts.length} counts match a plain count. The most frequent:`);
  for (const [word, count] of counts.slice(0, 5)) console.log(`${String(count).padStart(9)}  ${word}`);

  const after = await healed();
  console.log(`\nAll ${after.length} blocks have ${REPLICAS} replicas again:`);
  for (const [index, holders] of after.entries()) {
    const change = String(holders) === String(before[index]) ? '' : `  (was ${before[index].join(' ')})`;
    console.log(`  block ${index}  ${holders.join(' ')}${change}`);
  }
} finally {
  await cluster.stop();
}

async function countWhileLosingAWorker() {
  const conf = {
    'spark.executor.instances': '3',
    // On a busy machine, the first executor to start would otherwise do all the work.
    'spark.scheduler.maxRegisteredResourcesWaitingTime': '60s',
  };
  const sc = await createContext({ cluster, conf });
  const executors = new Set();
  let killed;
  sc.addListener((event) => {
    report(event);
    if (event.kind !== 'taskFinished') return;
    // By now the victim holds shuffle output, which the job has to compute again from its lineage.
    if (executors.add(event.executor.id).size >= 2) killed ??= killWorkerOn(event.executor.host);
  });
  try {
    const counts = await sc
      .textFile(PATH)
      .flatMap((line) => line.split(' '))
      .map((word) => [word, 1])
      .reduceByKey((a, b) => a + b)
      .sortBy(([, count]) => -count)
      .collect();
    assert.ok(killed, 'the job should have run on at least two executors');
    await killed;
    return counts;
  } finally {
    await sc.stop();
  }
}

function report({ kind, executor, stage, tasks }) {
  const where = executor && `pid ${executor.pid} on ${nodeOn(executor.host, 'nodemanager').name}`;
  if (kind === 'executorAdded') console.log(`  executor started: ${where}`);
  if (kind === 'executorLost') console.log(`  executor lost: ${where}`);
  if (kind === 'stageStarted') console.log(`  stage ${stage.id} (${stage.name}): ${tasks} to run`);
}

async function killWorkerOn(host) {
  const names = ['datanode', 'nodemanager'].map((role) => nodeOn(host, role).name);
  console.log(`  Killed ${names.join(' and ')}`);
  await cluster.fault({ kind: 'kill', target: names.join(',') });
}

async function healed() {
  const isUp = (name) => cluster.status().nodes.some((node) => node.name === name && node.state === 'up');
  for (let waitedMs = 0; waitedMs < 60_000; waitedMs += 50) {
    const blocks = await holdersOfEachBlock();
    if (blocks.every((holders) => holders.length === REPLICAS && holders.every(isUp))) return blocks;
    await sleep(50);
  }
  assert.fail('the blocks should have healed within a minute');
}

async function holdersOfEachBlock() {
  const blocks = await cluster.fs.blockLocations(PATH);
  return blocks.map(({ replicas }) => replicas.map(({ host }) => nodeOn(host, 'datanode').name).sort());
}

function nodeOn(host, role) {
  return cluster.status().nodes.find((node) => node.host === host && node.role === role);
}

/** Early words are the common ones, as in a real text. */
function makeText(lineCount) {
  const word = () => WORDS[Math.floor(Math.random() ** 2 * WORDS.length)];
  const line = () => Array.from({ length: 8 }, word).join(' ');
  return Array.from({ length: lineCount }, line).join('\n');
}

function countPlainly(text) {
  const counts = new Map();
  for (const word of text.split(/\s/)) counts.set(word, (counts.get(word) ?? 0) + 1);
  return counts;
}
