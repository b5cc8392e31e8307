import { delimiter, join } from 'node:path';
import { type Outcome, Program, runTool } from '../../support/program.ts';
import { installHadoop } from './installation.ts';

export const FS_SHELL = 'org.apache.hadoop.fs.FsShell';

/** What Hadoop's own start scripts pass. */
const HADOOP_JVM_OPTIONS = ['-Djava.net.preferIPv4Stack=true', '--add-opens=java.base/java.lang=ALL-UNNAMED'];

/** Without these, the JVM warns of what Hadoop's libraries do, on standard error. */
const NO_WARNINGS = ['--enable-native-access=ALL-UNNAMED', '--sun-misc-unsafe-memory-access=allow'];

/** Named outright, so that it wins over the one in our `confDir`. */
const LOG_SETTINGS = `-Dlog4j.configuration=${new URL('java/log4j.properties', import.meta.url)}`;

export type JvmOptions = Readonly<{
  /** A `HADOOP_CONF_DIR`. */
  confDir?: string;
  /** Puts Hadoop's test jars on the classpath too. */
  testJars?: boolean;
  /** Hadoop logs to stderr. The default is its own, INFO. */
  logLevel?: 'DEBUG' | 'INFO' | 'WARN' | 'ERROR';
  jvmOptions?: readonly string[];
  env?: Readonly<Record<string, string>>;
  cwd?: string;
}>;

export type RunOptions = JvmOptions & { readonly input?: string | Buffer };

/** Starts a main class of Hadoop's or from `java/`. The JVM and its children end when this process does. */
export async function startJava(
  mainClass: string,
  args: readonly string[],
  { confDir, testJars, logLevel = 'INFO', jvmOptions = [], env, cwd }: JvmOptions = {},
): Promise<Program> {
  const { javaHome, classpath, testClasspath } = await installHadoop();
  const paths = [confDir, testJars ? testClasspath : classpath].filter(Boolean).join(delimiter);
  const options = [
    ...HADOOP_JVM_OPTIONS,
    ...NO_WARNINGS,
    LOG_SETTINGS,
    `-Dminidoop.log.level=${logLevel}`,
    ...jvmOptions,
    '-cp',
    paths,
  ];
  return new Program(
    join(javaHome, 'bin', 'java'),
    [...options, 'Tether', `${process.pid}`, mainClass, ...args],
    {
      name: mainClass,
      env: { JAVA_HOME: javaHome, HADOOP_CONF_DIR: confDir, ...env },
      cwd,
      // A signal to our process group must spare the JVM, so that it can take its containers with it.
      detached: true,
    },
  );
}

/** Runs a main class to its end, whatever the exit code. */
export async function runJava(
  mainClass: string,
  args: readonly string[],
  { input, ...options }: RunOptions = {},
): Promise<Outcome> {
  const program = await startJava(mainClass, args, options);
  program.stdin.end(input);
  return program.outcome;
}

/** Runs a single Java file that prints JSON, with Hadoop's log kept to errors. */
export async function runJavaFile(source: string, args: readonly string[], confDir?: string) {
  const classpath = [confDir, (await installHadoop()).classpath].filter(Boolean).join(delimiter);
  const options = [LOG_SETTINGS, '-Dminidoop.log.level=ERROR', '-XX:TieredStopAtLevel=1', '-cp', classpath];
  return JSON.parse((await runTool('java', [...options, source, ...args])).stdout);
}

/** `hdfs dfs ARGS`. */
export function fsShell(confDir: string, args: readonly string[], options?: RunOptions): Promise<Outcome> {
  return runJava(FS_SHELL, args, { ...options, confDir });
}
