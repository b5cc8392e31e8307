// The expected answers are those of Hadoop's WebHDFS. An interop test compares many more with the real one.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { request as httpRequest } from 'node:http';
import { connect } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { type RunningCluster, startCluster } from '../../services/cluster/index.ts';
import { AWKWARD_NAMES } from '../support/awkward-names.ts';
import { BUILT_CLI } from '../support/cli.ts';
import { noise } from '../support/noise.ts';
import { Program } from '../support/program.ts';
import { webHdfsAt } from '../support/webhdfs.ts';

const MIB = 1024 * 1024;
const ME = userInfo().username;
const PATIENCE = { timeout: 30_000 };

let cluster: RunningCluster;
let web: ReturnType<typeof webHdfsAt>;

beforeAll(async () => {
  const proxying = { 'hadoop.proxyuser.hue.hosts': '*', 'hadoop.proxyuser.hue.users': 'alice' };
  cluster = await startCluster({ nodes: 3, set: { 'dfs.ls.limit': 3, ...proxying } });
  web = webHdfsAt(cluster.webhdfs, ME);
});
afterAll(() => cluster.stop());

const failureOf = ({ status, json }) => [
  status,
  json.RemoteException.exception,
  json.RemoteException.message,
];
const locationOf = async (request, from = web) => (await from.send(request)).headers.location;
const namesIn = (listing) => listing.FileStatuses.FileStatus.map(({ pathSuffix }) => pathSuffix);

test('is announced to scripts and to Hadoop’s clients', async () => {
  expect(cluster.status().webhdfs).toBe(cluster.env.MINIDOOP_WEBHDFS);
  const site = await readFile(join(cluster.confDir, 'hdfs-site.xml'), 'utf8');
  expect(site).toMatch(
    new RegExp(`dfs.namenode.http-address</name>\\s*<value>${new URL(cluster.webhdfs).host}<`),
  );
});

describe('content', () => {
  test('goes in and out over several blocks, with appends and ranges', async () => {
    const content = noise(2 * MIB + 777);
    const created = await web.ask(
      `PUT /big?op=CREATE&blocksize=${MIB}&replication=2`,
      content.subarray(0, MIB + 5),
    );
    expect([created.status, created.headers.location]).toEqual([201, `${cluster.hdfs}/big`]);
    expect((await web.ask('POST /big?op=APPEND', content.subarray(MIB + 5))).status).toBe(200);

    expect((await web.ask('GET /big?op=OPEN')).bytes.equals(content)).toBe(true);
    const { bytes } = await web.ask(`GET /big?op=OPEN&offset=${MIB - 2}&length=9`);
    expect(bytes).toEqual(content.subarray(MIB - 2, MIB + 7));
    expect(await cluster.fs.stat('/big')).toMatchObject({ replication: 2, blockSizeBytes: MIB, mode: 0o644 });
  });

  test.each(['application/json', 'text/plain', 'application/x-www-form-urlencoded', 'nonsense'])(
    'is stored as it is when it claims to be %s',
    async (type) => {
      const location = await locationOf('PUT /typed?op=CREATE&overwrite=True');
      await fetch(location, { method: 'PUT', headers: { 'content-type': type }, body: `{ ${type}` });
      expect(await cluster.fs.readFile('/typed', 'utf8')).toBe(`{ ${type}`);
    },
  );

  test('is refused with its reason in the middle of a large upload', async () => {
    await cluster.fs.writeFile('/taken', 'first');
    const refused = await web.ask('PUT /taken?op=CREATE', noise(8 * MIB));
    expect(failureOf(refused).slice(0, 2)).toEqual([403, 'FileAlreadyExistsException']);
  });

  test('is written while it arrives, and closed when the upload breaks off', async () => {
    const upload = httpRequest(await locationOf(`PUT /broken?op=CREATE&blocksize=${MIB}`), { method: 'PUT' });
    upload.on('error', () => {}).write(noise(2 * MIB));
    await expect.poll(async () => (await cluster.fs.stat('/broken'))?.sizeBytes, PATIENCE).toBeGreaterThan(0);
    upload.destroy();
    await expect.poll(() => cluster.fs.isFileClosed('/broken'), PATIENCE).toBe(true);
  });

  test('is not asked for by the NameNode', async () => {
    const headers = { expect: '100-continue', 'content-length': 5 };
    const upload = httpRequest(web.urlOf('/later?op=CREATE'), { method: 'PUT', headers });
    let invited = false;
    upload.on('continue', () => (invited = true));
    const [response] = await once(upload, 'response');
    upload.destroy();
    expect([response.statusCode, invited]).toEqual([307, false]);
  });

  test('is never a page for a browser, nor readable from one', async () => {
    await cluster.fs.writeFile('/page.html', '<script>alert(1)</script>');
    const { headers } = await web.ask('GET /page.html?op=OPEN');
    expect(headers).toMatchObject({
      'content-type': 'application/octet-stream',
      'content-disposition': 'attachment',
      'content-security-policy': expect.stringContaining('sandbox'),
      'x-content-type-options': 'nosniff',
    });
    for (const url of [web.urlOf('/page.html?op=OPEN'), await locationOf('GET /page.html?op=OPEN')]) {
      const foreign = await fetch(url, {
        headers: { origin: 'http://elsewhere.invalid' },
        redirect: 'manual',
      });
      expect(foreign.status).toBe(403);
    }
  });
});

describe('names', () => {
  const dfs = async (...args) => {
    const program = new Program(process.execPath, [BUILT_CLI, 'dfs', ...args], { env: cluster.env });
    return (await program.success()).stdout;
  };

  test('that are encoded once list unchanged, and a colon is refused', async () => {
    const names = ['é', '%41', '50%', 'k=v', 'p+q'];
    for (const name of names) await web.ask(`PUT /once/${encodeURIComponent(name)}?op=CREATE`);
    expect(namesIn((await web.ask('GET /once?op=LISTSTATUS')).json)).toEqual(names);
    for (const op of ['CREATE', 'MKDIRS']) {
      expect(failureOf(await web.ask(`PUT /once/m%3An?op=${op}`)).slice(0, 2)).toEqual([
        400,
        'InvalidPathException',
      ]);
    }
  });

  test('go from WebHDFS to the CLI to RPC and back', async () => {
    const encoded = AWKWARD_NAMES.map(encodeURIComponent);
    for (const [index, name] of AWKWARD_NAMES.entries())
      await web.ask(`PUT /web/${encoded[index]}?op=CREATE`, name);
    await cluster.fs.mkdirs('/cli');
    await cluster.fs.mkdirs('/renamed');

    await dfs('-mv', ...AWKWARD_NAMES.map((name) => `/web/${name}`), '/cli');
    const listed = (await dfs('-ls', '-C', '/cli')).split('\n').slice(0, -1);
    expect(listed.toSorted()).toEqual(AWKWARD_NAMES.map((name) => `/cli/${name}`).sort());

    for (const [index, name] of AWKWARD_NAMES.entries()) {
      await cluster.fs.rename(`/cli/${name}`, `/cli/rpc ${name}`);
      await web.ask(`PUT /cli/rpc%20${encoded[index]}?op=RENAME&destination=/renamed/${encoded[index]}`);
      expect(await cluster.fs.readFile(`/renamed/${name}`, 'utf8')).toBe(name);
      expect(`${(await web.ask(`GET /renamed/${encoded[index]}?op=OPEN`)).bytes}`).toBe(name);
    }
  });

  test('may be plain UTF-8, as Hadoop’s client sends them, in each request of a connection', async () => {
    const { hostname, port } = new URL(await locationOf('PUT /plain?op=CREATE'));
    const socket = connect(Number(port), hostname);
    onTestFinished(() => void socket.destroy());
    for (const name of ['é', '数据']) {
      const length = Buffer.byteLength(name);
      const head = `Host: ${hostname}\r\nContent-Length: ${length}\r\nExpect: 100-continue\r\n\r\n`;
      socket.write(`PUT /webhdfs/v1/plain/${name}?op=CREATE&user.name=${ME} HTTP/1.1\r\n${head}`);
      expect(`${await once(socket, 'data')}`).toContain('100 Continue');
      socket.write(name);
      expect(`${await once(socket, 'data')}`).toContain('201 Created');
      expect(await cluster.fs.readFile(`/plain/${name}`, 'utf8')).toBe(name);
    }
  });

  test('of any characters survive the redirect', async () => {
    const names = fc
      .string({ unit: 'binary', maxLength: 20 })
      .chain((rare) => fc.string().map((common) => `n${rare}${common}`.replace(/[/:]/g, '')));
    const property = fc.property(names, async (name) => {
      await web.ask(`PUT /any/${encodeURIComponent(name)}?op=CREATE&overwrite=true`, name);
      expect(await cluster.fs.readFile(`/any/${name}`, 'utf8')).toBe(name);
    });
    await fc.assert(property, { seed: 7, numRuns: 25 });
  });
});

test('lists a folder whole, and in batches', async () => {
  const names = [...'abcdefg'];
  for (const name of names) await cluster.fs.mkdirs(`/many/${name}`);
  expect(namesIn((await web.ask('GET /many?op=LISTSTATUS')).json)).toEqual(names);
  expect(namesIn((await web.ask('GET /many/a?op=liststatus')).json)).toEqual([]);
  const { DirectoryListing: batch } = (await web.ask('GET /many?op=LISTSTATUS_BATCH&startAfter=b')).json;
  expect([namesIn(batch.partialListing), batch.remainingEntries]).toEqual([['c', 'd', 'e'], 2]);
});

test.each([
  ['GET /nope?op=GETFILESTATUS', 404, 'FileNotFoundException', 'File does not exist: /nope'],
  ['GET /nope?op=LISTSTATUS', 404, 'FileNotFoundException', 'File /nope does not exist.'],
  ['GET /nope?op=OPEN', 404, 'FileNotFoundException', 'File /nope not found.'],
  ['GET /?op=MKDIRS', 400, 'IllegalArgumentException', 'MKDIRS is not a valid GET operation.'],
  ['PUT /a?op=CREATESYMLINK', 400, 'UnsupportedOperationException', 'op=CREATESYMLINK is not supported'],
  ['PUT /a?op=RENAME', 400, 'IllegalArgumentException', 'Required param destination for op: RENAME'],
  ['PUT /a?op=MKDIRS&permission=789', 400, 'IllegalArgumentException', '"789" as a radix-8 short integer.'],
  ['PUT /a?op=CREATE&replication=0', 400, 'IllegalArgumentException', 'replication = 0 < 1'],
])('%s fails with %i', async (request, status, exception, message) => {
  expect(failureOf(await web.ask(request))).toEqual([status, exception, expect.stringContaining(message)]);
});

describe('acts', () => {
  test('as dr.who when no user is named', async () => {
    const refused = await webHdfsAt(cluster.webhdfs).ask('PUT /mine?op=MKDIRS');
    expect(failureOf(refused)).toEqual([
      403,
      'AccessControlException',
      expect.stringContaining('user=dr.who'),
    ]);
  });

  test('for another user only where that is allowed', async () => {
    const hue = webHdfsAt(cluster.webhdfs, 'hue');
    await hue.ask('PUT /tmp/hers?op=CREATE&doas=alice', 'x');
    expect((await cluster.fs.stat('/tmp/hers')).owner).toBe('alice');
    expect(failureOf(await hue.ask('GET /?op=GETHOMEDIRECTORY&doas=bob'))).toEqual([
      403,
      'AuthorizationException',
      'User: hue is not allowed to impersonate bob',
    ]);
  });
});

describe('/jmx', () => {
  const jmx = (query) => fetch(`${cluster.webhdfs}/jmx?${query}`);

  test('tells a readiness script what it looks for', async () => {
    expect(await (await jmx('qry=Hadoop:service=NameNode,name=NameNodeStatus')).text()).toContain(
      '"State" : "active"',
    );
    const [info] = (await (await jmx('qry=Hadoop:service=NameNode,name=NameNodeInfo')).json()).beans;
    expect([info.Safemode, Object.keys(JSON.parse(info.LiveNodes)).length]).toEqual(['', 3]);
    const { beans } = await (
      await jmx('get=Hadoop:service=NameNode,name=FSNamesystemState::NumLiveDataNodes')
    ).json();
    expect(beans).toMatchObject([{ NumLiveDataNodes: 3 }]);
  });

  test.each([
    ['', ['NameNodeStatus', 'NameNodeInfo', 'FSNamesystem', 'FSNamesystemState']],
    ['qry=Hadoop:name=FSNamesystem,service=NameNode', ['FSNamesystem']],
    ['qry=H*p:name=FS?ame*,*', ['FSNamesystem', 'FSNamesystemState']],
    ['qry=Hadoop:name=FSNamesystem', []],
  ])('answers "%s"', async (query, names) => {
    const { beans } = await (await jmx(query)).json();
    expect(beans.map(({ name }) => name.split('name=')[1])).toEqual(names);
  });
});

test('each port dies with its node, and the NameNode’s comes back', async () => {
  const own = await startCluster({ nodes: 2 });
  onTestFinished(() => own.stop());
  const ownWeb = webHdfsAt(own.webhdfs, ME);
  const { host } = own.status().nodes.find(({ name }) => name === 'dn2');
  const onFirst = await locationOf(`PUT /a?op=CREATE&excludedatanodes=${host}`, ownWeb);

  await own.fault({ kind: 'kill', target: 'dn1' });
  await expect(fetch(onFirst, { method: 'PUT' })).rejects.toMatchObject({ cause: { code: 'ECONNREFUSED' } });
  await expect
    .poll(async () => (await ownWeb.send(`PUT /a?op=CREATE&excludedatanodes=${host}`)).status, PATIENCE)
    .toBe(403);
  expect((await ownWeb.ask('PUT /a?op=CREATE', 'kept')).status).toBe(201);

  await own.fault({ kind: 'kill', target: 'nn1' });
  await expect(ownWeb.ask('GET /a?op=OPEN')).rejects.toThrow('ECONNREFUSED');
  await own.fault({ kind: 'restart', target: 'nn1' });
  await expect.poll(async () => `${(await ownWeb.ask('GET /a?op=OPEN')).bytes}`, PATIENCE).toBe('kept');
});
