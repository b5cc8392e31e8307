import { userInfo } from 'node:os';
import { Readable, Writable } from 'node:stream';
import type { Environment, Program } from '../../services/cli/dfs/environment.ts';
import { runDfs } from '../../services/cli/dfs/run.ts';
import { Configuration } from '../../shared/config/configuration.ts';
import { createRealHost } from '../../shared/host/real/index.ts';

export type DfsOptions = Partial<Environment> & { input?: string | Buffer | AsyncIterable<Buffer> };

/** `minidoop dfs ARGS`, in this process. */
export function dfs(args: readonly string[], options?: DfsOptions) {
  return runCaptured(runDfs, args, options);
}

export async function runCaptured(
  run: Program,
  args: readonly string[],
  { input = '', ...environment }: DfsOptions = {},
) {
  const [stdout, stderr] = [collector(), collector()];
  const exitCode = await run(args, {
    host: createRealHost(),
    user: userInfo().username,
    config: new Configuration(),
    defaultClusterConfig: () => Promise.reject(new Error('No cluster is running')),
    stdin: () => Readable.from(input, { objectMode: false }),
    stdout: stdout.stream,
    stderr: stderr.stream,
    ...environment,
  });
  return {
    exitCode,
    stdout: stdout.bytes().toString(),
    stdoutBytes: stdout.bytes(),
    stderr: stderr.bytes().toString(),
  };
}

function collector() {
  const chunks: Buffer[] = [];
  const stream = new Writable({
    write(chunk, _encoding, done) {
      chunks.push(chunk);
      done();
    },
  });
  return { stream, bytes: () => Buffer.concat(chunks) };
}
