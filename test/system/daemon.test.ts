import { once } from 'node:events';
import { stat, writeFile } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { masterAddresses } from '../../shared/config/addresses.ts';
import { BUILT_CLI, scratchCli } from '../support/cli.ts';
import { Program } from '../support/program.ts';

async function freeAddresses() {
  const keys = Object.values(masterAddresses).map(({ key }) => key);
  const servers = keys.map(() => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  for (const server of servers) server.close();
  return Object.fromEntries(keys.map((key, index) => [key, `127.0.0.1:${ports[index]}`]));
}

async function withConfig(set: object) {
  const cli = await scratchCli();
  await writeFile(join(cli.cwd, 'c.yaml'), JSON.stringify({ nodes: 1, set }));
  const argsOf = (role: string, name: string) => ['daemon', role, '--config', 'c.yaml', '--name', name];
  const start = (role: string, name: string) => {
    const options = { cwd: cli.cwd, env: { MINIDOOP_DIR: cli.dir } };
    const daemon = new Program(process.execPath, [BUILT_CLI, ...argsOf(role, name)], options);
    onTestFinished(async () => void (await daemon.stop()));
    return daemon;
  };
  const refusal = async (role: string, name: string) => (await cli.attempt(argsOf(role, name))).stderr;
  return { ...cli, start, refusal };
}

test('daemons that start by themselves, all at once, make a cluster that up can resume', async () => {
  const { dir, start, refusal, minidoop, attempt, up } = await withConfig(await freeAddresses());
  const roles = { dn1: 'datanode', nm1: 'nodemanager', nn1: 'namenode', rm1: 'resourcemanager' };
  const daemons = Object.entries(roles).map(([name, role]) => start(role, name));
  await Promise.all(daemons.map((daemon) => daemon.waitFor('stdout', /is ready/)));

  const client = (...args: string[]) => minidoop('--hadoop-conf', join(dir, 'conf'), ...args);
  await client('dfs', '-put', import.meta.filename, 'mine');
  expect(await client('yarn', 'node', '-list')).toContain('Total Nodes:1');
  expect((await stat(dir)).mode & 0o777).toBe(0o700);
  expect(await refusal('datanode', 'DN1')).toContain('dn1 is already running');
  expect((await attempt(['up'])).stderr).toMatch(/still running in .*: dn1, nm1, nn1, rm1/);

  for (const daemon of daemons) expect(await daemon.stop()).toMatchObject({ exitCode: 0, stderr: '' });
  await up();
  expect(await minidoop('dfs', '-cat', 'mine')).toContain('that up can resume');
  expect(await refusal('datanode', 'dn1')).toContain('A cluster is already running');
});

test('a name that the file does not plan, or a port that nobody could know, is refused', async () => {
  const { refusal } = await withConfig({ 'dfs.namenode.rpc-address': '127.0.0.1:0' });
  expect(await refusal('datanode', '../dn2')).toContain('no datanode named "../dn2", only dn1');
  expect(await refusal('namenode', 'nn1')).toContain('dfs.namenode.rpc-address has port 0');
});
