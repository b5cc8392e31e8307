import { copyFile, mkdir, readdir, readFile, rename } from 'node:fs/promises';
import { basename, delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runTool } from '../../support/program.ts';
import { cachedFolder } from './cache.ts';

const POM = fileURLToPath(new URL('pom.xml', import.meta.url));
const SOURCE_DIR = fileURLToPath(new URL('java', import.meta.url));
const COPY_DEPENDENCIES = 'org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies';
const OLDEST_JAVA = 25;

export type Installation = Readonly<{
  javaHome: string;
  javaVersion: number;
  /** Hadoop's jars and their libraries. */
  jarDir: string;
  /** Our helper classes and Hadoop as its users have it. */
  classpath: string;
  /** The same, then Hadoop's test jars: mini clusters, contract tests and the daemons' web pages. */
  testClasspath: string;
}>;

let installation: Promise<Installation> | undefined;

/** Fetches Hadoop and compiles the helper classes, unless the cache has them. */
export function installHadoop(): Promise<Installation> {
  installation ??= install();
  return installation;
}

/** The path of a jar that `pom.xml` brings, such as `hadoop-mapreduce-examples`. */
export async function findJar(artifactId: string): Promise<string> {
  const { jarDir } = await installHadoop();
  const jar = (await readdir(jarDir)).find((name) => name.replace(/-\d.*\.jar$/, '') === artifactId);
  if (!jar) throw new Error(`${POM} brings no artifact ${artifactId}`);
  return join(jarDir, jar);
}

async function install(): Promise<Installation> {
  const java = await findJava();
  const jarDir = await cachedFolder('hadoop', [await readFile(POM)], fetchJars);
  const [jars, testJars] = [join(jarDir, '*'), join(jarDir, 'tests', '*')];
  const classes = await compileHelpers([jars, testJars].join(delimiter));
  return {
    ...java,
    jarDir,
    classpath: [classes, jars].join(delimiter),
    testClasspath: [classes, jars, testJars].join(delimiter),
  };
}

async function findJava(): Promise<Pick<Installation, 'javaHome' | 'javaVersion'>> {
  const { stderr } = await runTool('java', ['-XshowSettings:properties', '-version']);
  const home = /java\.home = (.+)/.exec(stderr)?.[1];
  const version = Number(/java\.specification\.version = (.+)/.exec(stderr)?.[1]);
  if (home && version >= OLDEST_JAVA) return { javaHome: home, javaVersion: version };
  throw new Error(
    `The interop tests need Java ${OLDEST_JAVA} or later, but "java" on the PATH is version ${version}.`,
  );
}

async function fetchJars(folder: string): Promise<void> {
  await runTool('mvn', [
    '--batch-mode',
    '--quiet',
    '--file',
    POM,
    COPY_DEPENDENCIES,
    `-DoutputDirectory=${folder}`,
  ]);
  // Test jars bring file systems and settings of their own, which a real client doesn't have.
  await mkdir(join(folder, 'tests'));
  for (const jar of await readdir(folder)) {
    if (jar.endsWith('-tests.jar')) await rename(join(folder, jar), join(folder, 'tests', jar));
  }
}

async function compileHelpers(classpath: string): Promise<string> {
  const files = (await readdir(SOURCE_DIR)).sort().map((name) => join(SOURCE_DIR, name));
  const contents = await Promise.all(files.map((file) => readFile(file)));
  const isSource = (file: string) => file.endsWith('.java');
  return cachedFolder('classes', [classpath, ...contents], async (folder) => {
    const options = ['--release', `${OLDEST_JAVA}`, '-proc:none', '-cp', classpath, '-d', folder];
    await runTool('javac', [...options, ...files.filter(isSource)]);
    for (const file of files) if (!isSource(file)) await copyFile(file, join(folder, basename(file)));
  });
}
