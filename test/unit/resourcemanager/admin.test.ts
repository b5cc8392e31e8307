import { describe, expect, test } from 'vitest';
import { CAPACITY, capacity, SUCCESS, withAdministrator } from './admin-rig.ts';
import { ask } from './wire-rig.ts';

const TWO_QUEUES = capacity({ 'root.queues': 'a,b', 'root.a.capacity': 25, 'root.b.capacity': 75 });
const EXCLUDE_KEY = 'yarn.resourcemanager.nodes.exclude-path';

const refusal = (text) => ({ exitCode: 255, stdout: '', stderr: expect.stringMatching(text) });
const shareOf = async (rig, queueName) => (await rig.call('getQueueInfo', { queueName })).queue?.capacity;
const states = async (rig) => (await rig.nodes()).map(({ state }) => state.slice('NS_'.length));
const labels = async (rig) => (await rig.nodes()).map((node) => node.labels.join());

describe('-refreshQueues', () => {
  test('takes on edited queues, which outlive a restart though the files change again', () =>
    withAdministrator(TWO_QUEUES, async (rig) => {
      Object.assign(
        rig.files,
        capacity({ 'root.queues': 'a,b,c', 'root.b.capacity': 25, 'root.c.capacity': 50 }),
      );
      expect(await shareOf(rig, 'c')).toBeUndefined();
      expect(await rig.rmadmin('-refreshQueues')).toEqual(SUCCESS);
      expect(await shareOf(rig, 'c')).toBe(0.5);
      rig.files[`${CAPACITY}.root.c.capacity`] = 'half';
      await rig.restart('rm1');
      expect(await shareOf(rig, 'c')).toBe(0.5);
    }));

  test.each([
    ['a value that is no number', { 'root.a.capacity': 'lots' }, /root\.a\.capacity is "lots": expected/],
    ['shares that do not add up', { 'root.a.capacity': 50 }, /root.*capacity.*125|125.*capacity/],
    [
      'the removal of a busy queue',
      { 'root.queues': 'b', 'root.b.capacity': 100 },
      /root\.a can't be removed/,
    ],
  ])('refuses %s, now and after a restart', (_, edits, reason) =>
    withAdministrator(TWO_QUEUES, async (rig) => {
      await rig.submit({ queue: 'a' });
      Object.assign(rig.files, capacity(edits));
      const outcome = await rig.rmadmin('-refreshQueues');
      expect(outcome).toEqual(refusal(reason));
      expect(outcome.stderr).toMatch(/^refreshQueues: java.io.IOException: Failed to re-init queues : /);
      expect(await shareOf(rig, 'a')).toBe(0.25);
      await rig.restart('rm1');
      expect(await shareOf(rig, 'a')).toBe(0.25);
    }),
  );

  test('names the keys that have no effect, until they are put right', () =>
    withAdministrator(TWO_QUEUES, async (rig) => {
      const misspelt = `${CAPACITY}.root.a.maximum-capacty`;
      rig.files[misspelt] = '50';
      expect(await rig.rmadmin('-refreshQueues')).toEqual({
        ...SUCCESS,
        stderr: `refreshQueues: Without effect: ${misspelt}\n`,
      });
      delete rig.files[misspelt];
      expect(await rig.rmadmin('-refreshQueues')).toEqual(SUCCESS);
    }));

  test('refuses another scheduler', () =>
    withAdministrator({}, async (rig) => {
      rig.files['yarn.resourcemanager.scheduler.class'] =
        'org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler';
      expect(await rig.rmadmin('-refreshQueues')).toEqual(refusal(/to the FairScheduler takes a restart/));
    }));

  test('forgets a key that was taken out', () =>
    withAdministrator({ ...TWO_QUEUES, ...capacity({ 'root.a.state': 'STOPPED' }) }, async (rig) => {
      delete rig.files[`${CAPACITY}.root.a.state`];
      await rig.rmadmin('-refreshQueues');
      expect((await rig.call('getQueueInfo', { queueName: 'a' })).queue.state).toBe('Q_RUNNING');
    }));
});

describe('-refreshNodes', () => {
  const withBusyNodes = (story) =>
    withAdministrator({ [EXCLUDE_KEY]: '/exclude' }, async (rig) => {
      const application = await rig.asking({ asks: [ask(2)] });
      expect((await application.allocate()).hosts).toEqual(['worker1', 'worker2']);
      await rig.writeOnMaster('/exclude', '\ufeff# for repair\r\nnm2\r\n');
      await story(rig, application);
    });

  test('takes a node away with its containers, keeps it away, and brings it back', () =>
    withBusyNodes(async (rig, application) => {
      expect(await rig.rmadmin('-refreshNodes')).toEqual(SUCCESS);
      expect(await states(rig)).toEqual(['RUNNING', 'DECOMMISSIONED']);
      const { ended, hosts } = await application.allocate({ asks: [ask(2)] });
      expect(ended).toMatchObject([{ exitStatus: -100 }]);
      expect(hosts).toEqual(['worker1', 'worker1', 'worker1', 'worker2']);
      for (const daemon of ['nm2', 'rm1']) {
        await rig.restart(daemon);
        expect(await states(rig)).toEqual(['RUNNING', 'DECOMMISSIONED']);
      }
      await rig.writeOnMaster('/exclude', '');
      await rig.rmadmin('-refreshNodes');
      expect(await states(rig)).toEqual(['RUNNING', 'RUNNING']);
      const newcomer = await rig.asking({ asks: [ask(2, 8192)] });
      await rig.until(async () => (await newcomer.allocate()).hosts.includes('worker2'));
    }));

  test('with -g lets applications finish, but gives them nothing more there', () =>
    withBusyNodes(async (rig, application) => {
      const command = rig.rmadmin('-refreshNodes -g -client');
      await rig.sleep(2500);
      expect(await states(rig)).toEqual(['RUNNING', 'DECOMMISSIONING']);
      const { ended, hosts } = await application.allocate({ asks: [ask(2)] });
      expect([ended, hosts]).toEqual([[], ['worker1', 'worker1', 'worker1', 'worker2']]);
      await application.kill();
      expect((await command).stdout).toMatch(
        /^(Nodes 'worker2:\d+' are still decommissioning\.\n){2}Graceful decommissioning completed in 2 seconds\.\n$/,
      );
      expect(await states(rig)).toEqual(['RUNNING', 'DECOMMISSIONED']);
    }));

  test.each([
    ["the command's", '/exclude', 'worker2', 30],
    ["the node's own", '/x.xml', '<hosts><host><name>gone, nm2</name><timeout>5</timeout></host></hosts>', 5],
  ])('with -g waits no longer than %s timeout', (_, path, content, seconds) =>
    withBusyNodes(async (rig, application) => {
      rig.files[EXCLUDE_KEY] = path;
      await rig.writeOnMaster(path, content);
      expect(await rig.rmadmin('-refreshNodes -g 30 -server')).toEqual(SUCCESS);
      await rig.sleep(seconds * 1000 - 500);
      expect(await states(rig)).toEqual(['RUNNING', 'DECOMMISSIONING']);
      await rig.sleep(1000);
      expect(await states(rig)).toEqual(['RUNNING', 'DECOMMISSIONED']);
      expect((await application.allocate()).ended).toHaveLength(1);
    }),
  );

  test('calls off a decommissioning that is under way', () =>
    withBusyNodes(async (rig, application) => {
      await rig.rmadmin('-refreshNodes -g 5 -server');
      await rig.writeOnMaster('/exclude', '');
      await rig.rmadmin('-refreshNodes');
      await rig.sleep(6000);
      const { ended, hosts } = await application.allocate({ asks: [ask(14)] });
      expect([ended.length, hosts.length, await states(rig)]).toEqual([0, 16, ['RUNNING', 'RUNNING']]);
    }));

  test.each([
    ['/missing', /\/missing \(No such file or directory\)/],
    ['/torn.xml', /\/torn\.xml \(.*host/],
  ])('refuses the file %s, and changes nothing', (path, reason) =>
    withBusyNodes(async (rig) => {
      await rig.rmadmin('-refreshNodes');
      await rig.writeOnMaster('/torn.xml', '<hosts><host><name>nm1</name></hosts>');
      rig.files[EXCLUDE_KEY] = path;
      expect(await rig.rmadmin('-refreshNodes')).toEqual(refusal(reason));
      expect(await states(rig)).toEqual(['RUNNING', 'DECOMMISSIONED']);
    }),
  );
});

describe('labels', () => {
  test('an exclusive label keeps other work off a node, until it is removed', () =>
    withAdministrator({}, async (rig) => {
      expect(await rig.rmadmin('-addToClusterNodeLabels gpu')).toEqual(SUCCESS);
      expect(await rig.rmadmin('-replaceLabelsOnNode worker2=gpu')).toEqual(SUCCESS);
      const application = await rig.asking({ asks: [ask(9)] });
      expect((await application.allocate()).hosts).toEqual(Array(8).fill('worker1'));
      expect(await rig.rmadmin('-removeFromClusterNodeLabels gpu')).toEqual(SUCCESS);
      expect((await application.allocate()).hosts.at(-1)).toBe('worker2');
      expect(await labels(rig)).toEqual(['', '']);
    }));

  test('they outlive restarts, which do not bring back those of the settings', () =>
    withAdministrator(
      { 'minidoop.resourcemanager.node-labels': 'nm1=spot(exclusive=false)' },
      async (rig) => {
        expect(await labels(rig)).toEqual(['spot', '']);
        const { port } = (await rig.nodes())[1].nodeId;
        await rig.rmadmin('-addToClusterNodeLabels gpu');
        await rig.rmadmin(['-replaceLabelsOnNode', `nm1= worker2:${port}=gpu`]);
        for (const daemon of ['nm2', 'rm1', 'rm1']) {
          await rig.restart(daemon);
          expect(await labels(rig)).toEqual(['', 'gpu']);
        }
        expect((await rig.call('getClusterNodeLabels', {})).labels).toEqual([
          { name: 'spot', isExclusive: false },
          { name: 'gpu', isExclusive: true },
        ]);
      },
    ));

  test('a refused change changes nothing', () =>
    withAdministrator({ 'minidoop.resourcemanager.node-labels': 'nm1=gpu' }, async (rig) => {
      for (const [args, reason] of [
        ['-addToClusterNodeLabels ssd,_x', /should not started with/],
        ['-addToClusterNodeLabels ssd,gpu(exclusive=false)', /Exclusivity cannot be modified/],
        ['-removeFromClusterNodeLabels gpu,ssd', /label=ssd to be removed/],
        [['-replaceLabelsOnNode', 'nm2=gpu nm1=ssd'], /new labels=\[ssd\]/],
        [['-replaceLabelsOnNode', 'nm2=gpu nm9=gpu', '-failOnUnknownNodes'], /unknown nodes:\[nm9:0\]/],
      ])
        expect(await rig.rmadmin(args)).toEqual(refusal(reason));
      expect(await labels(rig)).toEqual(['gpu', '']);
      expect((await rig.call('getClusterNodeLabels', {})).labels).toHaveLength(1);
    }));

  test.each([
    ['nm3=gpu', /nm3 is given a label, but the NodeManagers are nm1 to nm2/],
    ['nm1=gpu,ssd', /expected one label a node/],
    ['nm1=gpu,nm2=gpu(exclusive=false)', /gpu is exclusive on one node/],
  ])('a cluster with %s does not start', (value, reason) =>
    expect(
      withAdministrator({ 'minidoop.resourcemanager.node-labels': value }, async () => {}),
    ).rejects.toThrow(reason),
  );
});

describe('-updateNodeResource', () => {
  test('more room is used at once', () =>
    withAdministrator({}, async (rig) => {
      const application = await rig.asking({ asks: [ask(20)] });
      expect((await application.allocate()).hosts).toHaveLength(16);
      expect(await rig.rmadmin('-updateNodeResource nm1 memory-mb=4096')).toEqual(refusal(/write 4096Mi/));
      expect(await rig.rmadmin('-updateNodeResource nm1 memory-mb=10Gi,vcores=12')).toEqual(SUCCESS);
      expect((await rig.nodes())[0].capability).toEqual({ memoryMb: 10_240, vcores: 12 });
      expect((await application.allocate()).hosts).toHaveLength(18);
    }));

  test('with less, the newest containers end, but only after a timeout', () =>
    withAdministrator({}, async (rig) => {
      const application = await rig.asking({ asks: [ask(16)] });
      await rig.rmadmin('-updateNodeResource nm1 7168 8');
      await rig.sleep(60_000);
      await rig.rmadmin('-updateNodeResource nm1 6144 8 5000');
      await rig.sleep(4000);
      expect((await application.allocate()).ended).toEqual([]);
      await rig.sleep(1000);
      const { granted, ended } = await application.allocate();
      const newest = granted.filter(({ nodeId }) => nodeId.host === 'worker1').slice(-2);
      expect(ended.map(({ containerId }) => containerId)).toEqual(newest.reverse().map(({ id }) => id));
    }));
});

test('only the superuser and those of yarn.admin.acl may administer', () => {
  const set = {
    'yarn.admin.acl': ' ops',
    'hadoop.user.group.static.mapping.overrides': 'ann=dev,ops;bob=dev',
  };
  return withAdministrator(set, async (rig) => {
    expect(await rig.rmadmin('-getGroups ann eve')).toEqual({ ...SUCCESS, stdout: 'ann : dev ops\neve :\n' });
    expect(await rig.rmadmin('-refreshQueues', 'ann')).toEqual(SUCCESS);
    for (const line of ['-refreshQueues', '-refreshNodes', '-addToClusterNodeLabels gpu', '-getGroups'])
      expect(await rig.rmadmin(line, 'bob')).toEqual(refusal(/User bob doesn't have permission to call/));
  });
});

test('other commands fail with their name', () =>
  withAdministrator({}, async (rig) => {
    expect(await rig.rmadmin('-refreshAdminAcls')).toEqual(
      refusal(/^refreshAdminAcls: minidoop does not support/),
    );
    expect(await rig.rmadmin('-refreshQueue')).toEqual(refusal(/^refreshQueue: Unknown command\nUsage/));
  }));
