// Packs a job for cluster mode. Its modules stay apart, under the paths that they have here, so that on a node
// they load, and their functions travel, as they do in client mode.
import { cp, mkdir, readdir, symlink, writeFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { create as createTar } from 'tar';
import { installationDir } from '../../../shared/host/real/installation.ts';
import type { Job } from '../../engine/application/container.ts';
import type { Attachment } from '../../engine/application/files.ts';
import { JOB_FOLDER } from '../../engine/edge/in-container.ts';
import { compile, needsCompiling, PRECOMPILED_SUFFIX } from './compile.ts';
import { JobContents } from './job-contents.ts';

const INSTALLATION_FOLDER = 'minidoop-installation';

export type PackedJob = Omit<Job, 'conf'> & Readonly<{ archives: readonly Attachment[] }>;

/** Writes its archives into `scratch`. */
export async function packJob(job: string, args: readonly string[], scratch: string): Promise<PackedJob> {
  const pack = async (name: string, cwd: string, entries: string[]): Promise<Attachment> => {
    const file = join(scratch, `${name}.tgz`);
    await createTar({ file, cwd, gzip: { level: 1 }, portable: true }, entries);
    return { name, source: file, type: 'ARCHIVE' };
  };
  const tree = join(scratch, 'tree');
  await mirror(job, tree);
  const installation = installationDir();
  const programs = (await readdir(join(installation, 'dist'))).filter((name) => name.endsWith('.js'));
  return {
    command: [join(INSTALLATION_FOLDER, 'dist/driver.js'), join(JOB_FOLDER, job), ...args],
    driverOnly: INSTALLATION_FOLDER,
    archives: [
      await pack(JOB_FOLDER, tree, ['.']),
      await pack(INSTALLATION_FOLDER, installation, [
        'package.json',
        ...programs.map((name) => `dist/${name}`),
      ]),
    ],
  };
}

async function mirror(job: string, root: string): Promise<void> {
  const { files, packages, links } = await JobContents.of(job);
  for (const dir of packages) {
    const filter = (path: string): boolean => path !== join(dir, 'node_modules');
    await cp(dir, join(root, dir), { recursive: true, dereference: true, filter });
  }
  for (const path of files) {
    await cp(path, join(root, path), { dereference: true, force: false });
    if (!needsCompiling(path)) continue;
    await writeFile(join(root, path + PRECOMPILED_SUFFIX), JSON.stringify(compile(path, job)));
  }
  for (const [path, target] of links) {
    await mkdir(join(root, dirname(path)), { recursive: true });
    await symlink(relative(dirname(path), target), join(root, path));
  }
}
