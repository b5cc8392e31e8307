// The smallest job that still needs an ApplicationMaster and one more container.
import { createContext } from 'minidoop/engine';

const sc = await createContext();
const results = await sc
  .parallelize([6], 1)
  .map((number) => number * 7)
  .collect();
console.log(results.join());
await sc.stop();
