import { describe, expect, test } from 'vitest';
import { sleep } from '../../../shared/host/time.ts';
import { toLaunchContext } from '../../../shared/yarn/launch.ts';
import { YarnTokens } from '../../../shared/yarn/tokens.ts';
import { applicationId, withSimulatedNode } from './rig.ts';

const APP = 'application_1700000000000_0001';
const FIRST = 'container_1700000000000_0001_01_000001';
const APP_DIR = `/nm/local/usercache/alice/appcache/${APP}`;
const programs = { succeed: async () => 0 };
const forever = { command: 'forever' };
const launched = (rig) => sleep(rig.host.clock, 1000);

describe('a container', () => {
  test("gets YARN's variables, which it can't override, and its own in the order of their references", async () => {
    let seen = { command: '', env: {} };
    const look = async (_, context) => {
      seen = context;
      return 0;
    };
    await withSimulatedNode({ programs: { look } }, async (rig) => {
      const environment = { CLASSPATH: '{{LIB}}<CPS>$PWD', LIB: '$USER/lib', CONTAINER_ID: 'mine' };
      const status = await rig.run({ command: 'look ><LOG_DIR>/out', environment });

      expect(status).toMatchObject({ exitStatus: 0, diagnostics: '' });
      expect(seen.command).toBe(`look >/nm/logs/${APP}/${FIRST}/out`);
      expect(seen.env).toMatchObject({
        CLASSPATH: `alice/lib:${APP_DIR}/${FIRST}`,
        CONTAINER_ID: FIRST,
        NM_HOST: 'worker1',
        NM_PORT: String(rig.registrations[0].nodeId.port),
        LOCAL_DIRS: APP_DIR,
        HADOOP_TOKEN_FILE_LOCATION: `${APP_DIR}/${FIRST}/container_tokens`,
      });
    });
  });

  test('that fails reports its exit code and the end of its stderr', async () => {
    const fail = async (host, { env }) => {
      await host.disk.writeFile(`${env.LOG_DIRS}/stderr`, Buffer.from('a long story, out of cheese'));
      return 3;
    };
    const settings = { 'yarn.nodemanager.container.stderr.tail.bytes': '13' };
    await withSimulatedNode({ programs: { fail }, settings }, async (rig) => {
      expect(await rig.run({ command: 'fail' })).toMatchObject({
        exitStatus: 3,
        diagnostics:
          `Exception from container-launch.\nContainer id: ${FIRST}\nExit code: 3\n\n` +
          'Container exited with a non-zero exit code 3.\nLast 13 bytes of stderr :\nout of cheese',
      });
    });
  });

  const killContainer = ({ id }) => ({ containerId: id, exitStatus: -102, diagnostics: 'preempted' });
  test.each([
    ['its master', -105, (rig, container) => rig.client.stop(container)],
    [
      'the ResourceManager',
      -102,
      (rig, container) => rig.command({ killContainer: killContainer(container) }),
    ],
    ["its application's end", -107, (rig) => rig.command({ finishApplication: applicationId() })],
  ])('stopped by %s ends with %i', (_, exitStatus, stop) =>
    withSimulatedNode({}, async (rig) => {
      const container = await rig.launch(forever);
      await launched(rig);
      expect(await rig.client.status(container)).toMatchObject({ state: 'C_RUNNING', exitStatus: -1000 });

      await stop(rig, container);
      const end = await rig.endOf(container);
      expect(end).toMatchObject({ exitStatus, diagnostics: expect.stringContaining('Exit code is 143') });
      expect(await rig.client.status(container)).toEqual(end);
    }),
  );

  test('stopped while it is being prepared never runs', async () => {
    let runs = 0;
    await withSimulatedNode({ programs: { count: async () => ++runs } }, async (rig) => {
      const container = rig.grant();
      const launchContext = toLaunchContext({ command: 'count' });
      rig.command({ launchMaster: { launchContext, containerToken: container.containerToken } });
      rig.command({ killContainer: killContainer(container) });

      expect((await rig.endOf(container)).diagnostics).toBe(
        'preempted\nContainer is killed before being launched.',
      );
      await launched(rig);
      expect(runs).toBe(0);
      expect(await rig.host.disk.list(APP_DIR)).toEqual([]);
    });
  });
});

describe('a start is refused', () => {
  const file = { url: 'file:///a', sizeBytes: 0, modifiedMs: 0 };
  const foreign = new YarnTokens(Buffer.from('another cluster'));
  const withFiles = (files) => (rig) => rig.launch({ ...forever, files });
  const withTokens = (change) => (rig) => {
    const container = rig.grant();
    return rig.client.start({ ...container, ...change(rig, container) }, forever);
  };

  test.each([
    ['with an expired token', /This token is expired/, (rig) => rig.launch(forever, { expiryTimeMs: 1 })],
    ['with a token of an earlier master', /previous RM/, (rig) => rig.launch(forever, { rmIdentifier: 0 })],
    [
      "with another node's token",
      /for the node other:1/,
      (rig) => rig.launch(forever, { nmHostAddress: 'other:1' }),
    ],
    [
      "with another cluster's container token",
      /not issued by this cluster/,
      withTokens((_, { id }) => ({ containerToken: foreign.issueContainerToken({ containerId: id }) })),
    ],
    [
      "with another cluster's NM token",
      /DIGEST-MD5/,
      withTokens((_, { id, nodeId }) => ({
        nodeToken: foreign.issueNmToken(id.appAttemptId, nodeId, 'alice'),
      })),
    ],
    [
      "with another application's NM token",
      /is not a container of application_1700000000000_0002/,
      withTokens((rig) => ({ nodeToken: rig.grant({ application: 2 }).nodeToken })),
    ],
    [
      'with a bad variable',
      /"a b" is not a valid name/,
      (rig) => rig.launch({ ...forever, environment: { 'a b': '' } }),
    ],
    ['with a link above its folder', /inside the working directory/, withFiles({ 'x/../../a': file })],
    ['with an absolute link', /inside the working directory/, withFiles({ '/a': file })],
    ['with a link inside a link', /lies inside another/, withFiles({ a: file, 'a/b/c': file })],
    ['with a link in place of its tokens', /NodeManager uses/, withFiles({ './container_tokens': file })],
    [
      'with a broken pattern',
      /pattern .* is not valid/,
      withFiles({ a: { ...file, type: 'PATTERN', pattern: '(' } }),
    ],
  ])('%s', (_, reason, start) =>
    withSimulatedNode({}, async (rig) => {
      await expect(start(rig)).rejects.toThrow(reason);
      await launched(rig);
      expect(rig.reports).toEqual([]);
    }),
  );

  test('for a container that has run, for as long as its token lasts', () => {
    const settings = { 'yarn.nodemanager.duration-to-track-stopped-containers': '1000' };
    return withSimulatedNode({ programs, settings }, async (rig) => {
      const container = await rig.launch({ command: 'succeed' });
      await sleep(rig.host.clock, 590_000);
      await expect(rig.client.start(container, forever)).rejects.toThrow(/relaunch the same container/);
      await sleep(rig.host.clock, 20_000);
      await expect(rig.client.start(container, forever)).rejects.toThrow(/token is expired/);
    });
  });

  test('for a master, by a report to the ResourceManager that says why', () =>
    withSimulatedNode({}, async (rig) => {
      const container = rig.grant();
      const launchContext = toLaunchContext({ ...forever, files: { '..': file } });
      rig.command({ launchMaster: { launchContext, containerToken: container.containerToken } });
      expect((await rig.endOf(container)).diagnostics).toMatch(/inside the working directory/);
    }));
});

test("one application can't stop or inspect another's container", () =>
  withSimulatedNode({}, async (rig) => {
    const container = await rig.launch(forever);
    const asOther = { ...container, nodeToken: rig.grant({ application: 2 }).nodeToken };
    await expect(rig.client.stop(asOther)).rejects.toThrow(/Unauthorized/);
    await expect(rig.client.status(asOther)).rejects.toThrow(/Unauthorized/);
    expect((await rig.client.status(container)).state).toBe('C_RUNNING');
  }));

describe('clean-up', () => {
  const settings = { 'yarn.nodemanager.log.retain-seconds': '60' };

  test('takes the working directory with the container, the rest with the application, and logs last', () =>
    withSimulatedNode({ programs, settings }, async (rig) => {
      const { disk } = rig.host;
      await rig.run({ command: 'succeed' });
      await rig.untilGone(`${APP_DIR}/${FIRST}`);
      expect(await disk.stat(APP_DIR)).toBeDefined();

      rig.command({ finishApplication: applicationId() });
      await rig.untilGone(APP_DIR);
      expect(await disk.list(`/nm/logs/${APP}`)).toEqual([FIRST]);
      await expect(rig.launch(forever)).rejects.toThrow(/has finished/);
      await rig.untilGone(`/nm/logs/${APP}`);
    }));

  test('after a restart keeps only the logs, until they are due', () =>
    withSimulatedNode({ settings }, async (rig) => {
      await rig.launch(forever);
      await launched(rig);
      await rig.killNode();
      await rig.startNode();

      expect(rig.registrations[1]).toMatchObject({ liveContainers: [], applications: [] });
      expect(await rig.host.disk.stat(APP_DIR)).toBeUndefined();
      expect(await rig.host.disk.list('/nm/logs')).toEqual([APP]);
      await rig.untilGone(`/nm/logs/${APP}`);
    }));
});

describe('the link to the ResourceManager', () => {
  test("offers Hadoop's default size", () =>
    withSimulatedNode({}, async (rig) => {
      expect(rig.registrations).toMatchObject([
        { nodeId: { host: 'worker1' }, rack: '/rack1', capability: { memoryMb: 8192, vcores: 8 } },
      ]);
    }));

  test('keeps its session and its news through an outage', () =>
    withSimulatedNode({}, async (rig) => {
      const container = await rig.launch(forever);
      await rig.killMaster();
      await rig.client.stop(container);
      await sleep(rig.host.clock, 30_000);
      await rig.startMaster();

      expect((await rig.endOf(container)).exitStatus).toBe(-105);
      expect(rig.registrations).toHaveLength(1);
    }));

  test('tells a new ResourceManager what still runs, and obeys it', () =>
    withSimulatedNode({ programs }, async (rig) => {
      await rig.run({ command: 'succeed' });
      const container = await rig.launch(forever);
      await rig.killMaster();
      rig.epoch++;
      await rig.startMaster();

      expect(await rig.until(() => rig.registrations[1])).toMatchObject({
        liveContainers: [{ containerId: container.id }],
        applications: [applicationId()],
      });
      rig.command({ finishApplication: applicationId() });
      expect((await rig.endOf(container)).exitStatus).toBe(-107);
    }));
});
