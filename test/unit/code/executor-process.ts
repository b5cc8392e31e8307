import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';

/** A process with nothing but Node.js and the executor's half, in a folder far from any node_modules. */
export function startExecutor() {
  const dir = mkdtempSync(join(tmpdir(), 'minidoop-executor-'));
  const outfile = join(dir, 'executor.mjs');
  const { metafile } = buildSync({
    entryPoints: [join(import.meta.dirname, 'fixtures/executor.ts')],
    outfile,
    bundle: true,
    platform: 'node',
    format: 'esm',
    metafile: true,
  });
  const child = fork(outfile, { cwd: dir, execArgv: [], serialization: 'advanced' });
  return {
    pid: child.pid,
    sourceFiles: Object.keys(metafile.inputs),
    /** A failure's message is the stack trace from the executor. */
    async call(bytes, ...args) {
      child.send({ bytes, args });
      const [{ result, stack }] = await once(child, 'message');
      if (stack) throw new Error(stack);
      return result;
    },
    async stop() {
      child.kill();
      await once(child, 'exit');
      rmSync(dir, { recursive: true });
    },
  };
}
