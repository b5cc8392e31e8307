import { expect, test } from 'vitest';
import { ask, tokens, withResourceManager } from './wire-rig.ts';

test("containers come with the call that asks for them, and a node's token comes once", () =>
  withResourceManager({}, async (rig) => {
    const node = await rig.node('nm1');
    const master = await rig.unmanaged();
    const first = await master.allocate({ asks: [ask(1, 1500, { allocationRequestId: 9 })] });
    expect(first).toMatchObject({
      responseId: 1,
      numClusterNodes: 1,
      headroom: { memoryMb: 2048 },
      allocatedContainers: [
        { resource: { memoryMb: 2048 }, priority: { priority: 1 }, allocationRequestId: 9 },
      ],
      nmTokens: [{ nodeId: { host: 'nm1', port: 1 }, token: { kind: 'NMToken' } }],
    });
    const [{ id, containerToken }] = first.allocatedContainers;
    expect(tokens.verifyContainerToken(containerToken)).toMatchObject({
      containerId: id,
      nmHostAddress: 'nm1:1',
      appSubmitter: 'ann',
      rmIdentifier: node.session.epoch,
    });

    const second = await master.allocate({ asks: [ask(4)], releases: [id] });
    expect(second).toMatchObject({
      nmTokens: [],
      completedContainers: [{ containerId: id, exitStatus: -100 }],
    });
    expect(second.allocatedContainers).toHaveLength(4);
    expect((await node.next('killContainer')).containerId).toEqual(id);
  }));

test('a repeated call gets the same answer, and any other id is refused', () =>
  withResourceManager({}, async (rig) => {
    await rig.node('nm1');
    const master = await rig.unmanaged();
    const call = (responseId) => master.rpc.call('allocate', { responseId, asks: [ask(1)] });
    expect(await call(0)).toEqual(await call(0));
    expect(rig.manager.summary().resources.used.memoryMb).toBe(1024);
    await expect(call(5)).rejects.toThrow('expect responseId to be 1, but get 5');
  }));

test('a master registers first, and once', () =>
  withResourceManager({}, async (rig) => {
    const master = rig.master((await rig.report(await rig.submit({ unmanagedAm: true }))).amRmToken);
    await expect(master.allocate()).rejects.toMatchObject({
      name: 'ApplicationMasterNotRegisteredException',
    });
    await master.register();
    await expect(master.register()).rejects.toThrow('Application Master is already registered');
  }));

test('a refused call changes nothing', () =>
  withResourceManager({}, async (rig) => {
    await rig.node('nm1');
    const [master, other] = [await rig.unmanaged(), await rig.unmanaged()];
    const [theirs] = (await other.allocate({ asks: [ask(1)] })).allocatedContainers;
    for (const [request, name] of [
      [{ asks: [ask(1), ask(1, 9000)] }, 'InvalidResourceRequestException'],
      [{ asks: [ask(1)], releases: [theirs.id] }, 'InvalidContainerReleaseException'],
      [{ asks: [ask(1)], blacklist: { additions: ['*'] } }, 'InvalidResourceBlacklistRequestException'],
    ]) {
      await expect(master.allocate(request)).rejects.toMatchObject({ name });
    }
    expect(await master.allocate()).toMatchObject({ responseId: 1, allocatedContainers: [] });
    expect(rig.manager.summary().resources.used.memoryMb).toBe(1024);
  }));

test('only an idle poll with asks outstanding is held, and only until there is news', () =>
  withResourceManager({ 'minidoop.resourcemanager.allocate-hold-ms': '5000' }, async (rig) => {
    const master = await rig.unmanaged();
    const isHeld = async (request) => (await rig.timed(() => master.allocate(request))).tookMs >= 5000;
    expect([await isHeld({}), await isHeld({ asks: [ask(2)] }), await isHeld({})]).toEqual([
      false,
      false,
      true,
    ]);

    const poll = rig.timed(() => master.allocate());
    await rig.sleep(1000);
    await rig.node('nm1');
    expect((await poll).allocatedContainers).toHaveLength(2);
    expect((await poll).tookMs).toBeLessThan(5000);
  }));

test('a repeat of a held call ends the hold, and both get one answer', () =>
  withResourceManager({ 'minidoop.resourcemanager.allocate-hold-ms': '5000' }, async (rig) => {
    const master = await rig.unmanaged();
    await master.allocate({ asks: [ask(1)] });
    const answers = await Promise.all(
      [1, 1].map((responseId) => rig.timed(() => master.rpc.call('allocate', { responseId }))),
    );
    expect(answers.map(({ responseId, tookMs }) => [responseId, tookMs < 5000])).toEqual([
      [2, true],
      [2, true],
    ]);
  }));

test('an ask that holds out for a host is served when its time is up, with no further event', () =>
  withResourceManager({}, async (rig) => {
    await rig.node('nm1');
    const master = await rig.unmanaged();
    const first = await master.allocate({ asks: [ask(1, 1024, { resourceName: 'elsewhere' }), ask(1)] });
    expect(first.allocatedContainers).toEqual([]);
    await rig.sleep(1100);
    expect(rig.manager.summary().resources.used.memoryMb).toBe(1024);
  }));

test('each unused container expires at its own time, and one released twice ends once', () =>
  withResourceManager(
    { 'yarn.resourcemanager.rm.container-allocation.expiry-interval-ms': '1000' },
    async (rig) => {
      await rig.node('nm1');
      const master = await rig.unmanaged();
      const endedIds = async (request?) =>
        (await master.allocate(request)).completedContainers.map(({ containerId }) => containerId);
      const [released, early] = (await master.allocate({ asks: [ask(2)] })).allocatedContainers;
      expect(await endedIds({ releases: [released.id, released.id] })).toEqual([released.id]);
      await rig.sleep(600);
      const [late] = (await master.allocate({ asks: [ask(1)] })).allocatedContainers;
      await rig.sleep(600);
      expect(await endedIds()).toEqual([early.id]);
      await rig.sleep(600);
      expect(await endedIds()).toEqual([late.id]);
    },
  ));

test('a container that is never started expires', () =>
  withResourceManager(
    { 'yarn.resourcemanager.rm.container-allocation.expiry-interval-ms': '1000' },
    async (rig) => {
      const node = await rig.node('nm1');
      const master = await rig.unmanaged();
      const [started, unused] = (await master.allocate({ asks: [ask(2)] })).allocatedContainers;
      await node.report(started.id, { state: 'C_RUNNING' });
      await rig.sleep(1100);
      expect((await master.allocate()).completedContainers).toMatchObject([
        { containerId: unused.id, exitStatus: -100, diagnostics: 'Container expired since it was unused' },
      ]);
    },
  ));
