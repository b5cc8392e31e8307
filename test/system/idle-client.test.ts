import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { startCluster } from '../../services/cluster/index.ts';
import { PROJECT_ROOT } from '../support/cli.ts';
import { runTool } from '../support/program.ts';

test('a program that never closes its client ends all the same', async () => {
  const cluster = await startCluster({ nodes: 3 });
  onTestFinished(() => cluster.stop());
  const program = `
    import { connect } from '${pathToFileURL(join(PROJECT_ROOT, 'dist/hdfs.js'))}';
    const fs = await connect('${cluster.hdfs}');
    await fs.writeFile('/a', 'hello');
    console.log(await fs.as('alice').readFile('/a', 'utf8'));`;
  expect((await runTool(process.execPath, ['--input-type=module', '-e', program])).stdout).toBe('hello\n');
});
