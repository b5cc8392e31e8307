import { expect, test } from 'vitest';
import { parsePs, processTreeOf } from '../../../shared/host/real/process-trees.ts';

const cpuMs = () => (process.cpuUsage().user + process.cpuUsage().system) / 1000;

test('this process is measured much as Node measures it', async () => {
  const cpuMsBefore = cpuMs();
  const own = (await processTreeOf(process.ppid)).find(({ pid }) => pid === process.pid);
  expect(own.parentPid).toBe(process.ppid);
  expect(Math.log2(own.residentBytes / process.memoryUsage.rss())).toBeCloseTo(0, 0);
  expect(own.cpuMs).toBeGreaterThan(cpuMsBefore - 100);
  expect(own.cpuMs).toBeLessThan(cpuMs() + 100);
});

test("ps's kilobytes, minutes and names with blanks are understood", () => {
  expect(parsePs('  412     1   400  2048  1024  61:02.50 Web Content   \n')).toEqual([
    {
      pid: 412,
      parentPid: 1,
      sessionId: 400,
      virtualBytes: 2 ** 21,
      residentBytes: 2 ** 20,
      cpuMs: 3_662_500,
      name: 'Web Content',
    },
  ]);
});
