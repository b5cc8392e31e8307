// Joins orders (lines of `CUSTOMER,CENTS`) with customers (`CUSTOMER,COUNTRY`), and prints each country's sales.
// One customer may have most of the orders. That needs no salted keys: the engine splits a skewed partition.
import { createContext } from 'minidoop/engine';

const [orders, customers] = process.argv.slice(2);
if (orders === undefined || customers === undefined) {
  console.error('usage: minidoop submit skewed-join.ts ORDERS CUSTOMERS');
  process.exit(2);
}

function fieldsOf(line: string): [string, string] {
  const [customer, value] = line.split(',');
  if (!customer || !value) throw new Error(`Expected two fields: ${line}`);
  return [customer, value];
}

const sc = await createContext();

const amounts = sc.textFile(orders).map(fieldsOf).mapValues(Number);
const countries = sc.textFile(customers).map(fieldsOf);
const sales = await amounts
  .join(countries)
  .map(([, [cents, country]]) => [country, cents])
  .reduceByKey((a, b) => a + b)
  .collect();

for (const [country, cents] of sales.sort()) console.log(`${country}\t${cents}`);

await sc.stop();
