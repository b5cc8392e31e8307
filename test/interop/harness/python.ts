import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runTool } from '../../support/program.ts';
import { cachedFolder } from './cache.ts';

const REQUIREMENTS = fileURLToPath(new URL('requirements.txt', import.meta.url));

export type PythonInstallation = Readonly<{
  /** An interpreter that has the packages of `requirements.txt`. */
  python: string;
  sparkSubmit: string;
  sparkHome: string;
  /** What `sparkSubmit` needs in its environment. */
  sparkEnv: Readonly<Record<string, string>>;
}>;

/** Makes a virtual environment with Python's clients and PySpark, unless the cache has it. */
export async function installPython(): Promise<PythonInstallation> {
  const { stdout: version } = await runTool('python3', [
    '-c',
    'import sys; print(*sys.version_info[:2], sep=".")',
  ]);
  const venv = await cachedFolder('python', [version, await readFile(REQUIREMENTS)], async (folder) => {
    await runTool('python3', ['-m', 'venv', folder]);
    await runTool(join(folder, 'bin', 'pip'), [
      'install',
      '--quiet',
      '--no-compile',
      '--requirement',
      REQUIREMENTS,
    ]);
  });
  const python = join(venv, 'bin', 'python');
  const sparkHome = join(venv, 'lib', `python${version.trim()}`, 'site-packages', 'pyspark');
  return {
    python,
    sparkSubmit: join(sparkHome, 'bin', 'spark-submit'),
    sparkHome,
    sparkEnv: { SPARK_HOME: sparkHome, PYSPARK_PYTHON: python, SPARK_LOCAL_IP: '127.0.0.1' },
  };
}
