// Sums up a web server's access log, in the Common or Combined Log Format.
import { STATUS_CODES } from 'node:http';
import { createContext } from 'minidoop/engine';

const ENTRY = /^\S+ \S+ \S+ \[[^\]]+\] "\S+ (\S+)[^"]*" (\d{3}) (\d+|-)/;

const [input] = process.argv.slice(2);
if (input === undefined) {
  console.error('usage: minidoop submit log-analysis.ts INPUT');
  process.exit(2);
}

const sc = await createContext();
const statusNames = sc.broadcast({ ...STATUS_CODES });
const malformed = sc.accumulator(0);

// Two jobs read the requests. Cached, each line is parsed once, and a malformed one is counted once.
const requests = sc
  .textFile(input)
  .flatMap((line) => {
    const [, path, status, bytes] = ENTRY.exec(line) ?? [];
    if (path && status) return [{ path, status, bytes: bytes === '-' ? 0 : Number(bytes) }];
    malformed.add(1);
    return [];
  })
  .persist('MEMORY_AND_DISK');

const statuses = await requests
  .map(({ status }) => [`${status} ${statusNames.value[status] ?? 'Unknown'}`, 1])
  .reduceByKey((a, b) => a + b)
  .collect();
console.log('Requests by status');
for (const [status, count] of statuses.sort()) console.log(`${count}\t${status}`);

const heaviest = await requests
  .map(({ path, bytes }) => [path, bytes])
  .reduceByKey((a, b) => a + b)
  .takeOrdered(10, ([path, bytes]) => [-bytes, path]);
console.log('Most bytes sent');
for (const [path, bytes] of heaviest) console.log(`${bytes}\t${path}`);

console.log(`Malformed lines: ${malformed.value}`);

await sc.stop();
