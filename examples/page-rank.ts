// Ranks pages by their links, which are lines of `FROM TO`. Saves the ranks in OUTPUT, or prints the 20 highest.
import { createContext } from 'minidoop/engine';

const DAMPING = 0.85;

const [input, iterations = '10', output] = process.argv.slice(2);
if (input === undefined || !/^\d+$/.test(iterations)) {
  console.error('usage: minidoop submit page-rank.ts INPUT [ITERATIONS [OUTPUT]]');
  process.exit(2);
}

const sc = await createContext();

// Grouped and cached once, the links stay where they are. Each round shuffles only the ranks.
const links = sc
  .textFile(input)
  .map((line) => line.trim())
  .filter((line) => line !== '' && !line.startsWith('#'))
  .map((line) => {
    const [from, to] = line.split(/\s+/);
    if (from === undefined || to === undefined) throw new Error(`Not a link: ${line}`);
    return [from, to];
  })
  .distinct()
  .groupByKey()
  .cache();

let ranks = links.mapValues(() => 1);
for (let round = 0; round < Number(iterations); round++) {
  ranks = links
    .join(ranks)
    .values()
    .flatMap(([targets, rank]) => targets.map((target) => [target, rank / targets.length]))
    .reduceByKey((a, b) => a + b)
    .mapValues((sum) => 1 - DAMPING + DAMPING * sum);
}

if (output === undefined) {
  for (const [page, rank] of await ranks.top(20, ([, rank]) => rank)) console.log(`${page}\t${rank}`);
} else {
  await ranks.map(([page, rank]) => `${page}\t${rank}`).saveAsTextFile(output);
}

await sc.stop();
