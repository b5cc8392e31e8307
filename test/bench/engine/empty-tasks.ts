// Runs a job of one-record tasks several times in one context, and prints each count with its time in ms.
import { createContext } from 'minidoop/engine';

const [tasks, turns] = process.argv.slice(2).map(Number);
const sc = await createContext();
for (let turn = 0; turn < turns; turn++) {
  const startMs = performance.now();
  const count = await sc.parallelize(Array(tasks).fill(0), tasks).count();
  console.log(count, performance.now() - startMs);
}
await sc.stop();
