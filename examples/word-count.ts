// Counts the words in HDFS files. Saves the counts in OUTPUT, or without one prints the 20 commonest words.
import { createContext } from 'minidoop/engine';

const [input, output] = process.argv.slice(2);
if (input === undefined) {
  console.error('usage: minidoop submit word-count.ts INPUT [OUTPUT]');
  process.exit(2);
}

const sc = await createContext();

const lines = sc
  .textFile(input)
  .flatMap((line) => line.split(/\s+/))
  .filter((word) => word !== '')
  .map((word) => [word, 1])
  .reduceByKey((a, b) => a + b)
  .sortBy(([word, count]) => [-count, word])
  .map(([word, count]) => `${word}\t${count}`);

if (output === undefined) {
  for (const line of await lines.take(20)) console.log(line);
} else {
  await lines.saveAsTextFile(output);
}

await sc.stop();
