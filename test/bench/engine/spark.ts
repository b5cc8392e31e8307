// Spark in local mode, which is its best case on one machine: no executors to start, and no network to shuffle over.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cachedFolder } from '../../interop/harness/cache.ts';
import { installPython, Program, runTool } from '../../interop/harness/index.ts';
import { withTemporaryFolder } from '../temporary-folder.ts';
import { EXECUTOR_MEMORY_GIB, EXECUTORS, JOB_SETTINGS } from './resources.ts';

const JAVA_JOBS = fileURLToPath(new URL('SparkJobs.java', import.meta.url));
const PYTHON_JOBS = fileURLToPath(new URL('spark_jobs.py', import.meta.url));

const SETTINGS = {
  ...JOB_SETTINGS,
  'spark.master': `local[${EXECUTORS}]`,
  'spark.app.name': 'bench',
  'spark.driver.memory': `${EXECUTORS * EXECUTOR_MEMORY_GIB}g`,
  'spark.driver.extraJavaOptions': '-Dfile.encoding=UTF-8',
  'spark.shuffle.file.buffer': '1m',
  // This is on top of the JVM's memory.
  'spark.python.worker.memory': '1g',
  'spark.ui.enabled': 'false',
  'spark.ui.showConsoleProgress': 'false',
  'spark.log.level': 'ERROR',
};

export type SparkOptions = Readonly<{
  language: 'java' | 'python';
  serializer: 'Kryo' | 'Java';
  confDir: string;
}>;

/** Runs a job in a session that has started already. Resolves to what the job printed. */
export type RunJob = (name: string, args: readonly string[]) => Promise<string>;

/** Lends a new session to `work`, and ends it even in the middle of a job. */
export function withSpark<T>(options: SparkOptions, work: (run: RunJob) => Promise<T>): Promise<T> {
  return withTemporaryFolder(async (scratch) => {
    const session = await start(options, scratch);
    let answers = 0;
    async function nextAnswer(): Promise<string> {
      const pattern = new RegExp(`^(?:.*?done\n){${answers++}}(.*?)done\n`, 's');
      return (await session.waitFor('stdout', pattern))[1];
    }
    try {
      await nextAnswer();
      return await work((name, args) => {
        session.stdin.write(`${name} ${args.join(' ')}\n`);
        return nextAnswer();
      });
    } finally {
      await session.stop();
    }
  });
}

async function start({ language, serializer, confDir }: SparkOptions, scratch: string): Promise<Program> {
  const { python, sparkSubmit, sparkHome, sparkEnv } = await installPython();
  const env = { ...sparkEnv, HADOOP_CONF_DIR: confDir, SPARK_LOCAL_DIRS: scratch };
  const settings = { ...SETTINGS, 'spark.serializer': `org.apache.spark.serializer.${serializer}Serializer` };
  const flags = Object.entries(settings).flatMap((entry) => ['--conf', entry.join('=')]);
  if (language === 'java') {
    const jar = await compileJobs(sparkHome);
    return new Program(sparkSubmit, [...flags, '--class', 'SparkJobs', jar], { name: 'Spark', env });
  }
  // Under spark-submit, a Python program gets no standard input.
  const PYSPARK_SUBMIT_ARGS = [...flags, 'pyspark-shell'].join(' ');
  return new Program(python, [PYTHON_JOBS], { name: 'PySpark', env: { ...env, PYSPARK_SUBMIT_ARGS } });
}

async function compileJobs(sparkHome: string): Promise<string> {
  const folder = await cachedFolder('spark-jobs', [sparkHome, await readFile(JAVA_JOBS)], async (cwd) => {
    const classpath = join(sparkHome, 'jars', '*');
    await runTool('javac', ['-proc:none', '-cp', classpath, '-d', 'classes', JAVA_JOBS], { cwd });
    await runTool('jar', ['--create', '--file', 'jobs.jar', '-C', 'classes', '.'], { cwd });
  });
  return join(folder, 'jobs.jar');
}
