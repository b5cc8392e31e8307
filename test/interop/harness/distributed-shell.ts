import type { Outcome } from '../../support/program.ts';
import { findJar } from './installation.ts';
import { type JvmOptions, startJava } from './jvm.ts';

const CLIENT = 'org.apache.hadoop.yarn.applications.distributedshell.Client';

/** Runs a command in containers with Hadoop's distributed shell, which must succeed. */
export async function distributedShell(
  command: string,
  containers: number,
  options: JvmOptions,
): Promise<Outcome> {
  const jar = await findJar('hadoop-yarn-applications-distributedshell');
  const args = ['-jar', jar, '-shell_command', command, '-num_containers', `${containers}`];
  return (await startJava(CLIENT, args, options)).success();
}
