import { expect, test } from 'vitest';
import { fairRig, queue } from './rig.ts';

const QUEUES = `${queue('etl')}${queue('ops')}<queue name="staff" type="parent"/>`;
const policy = (rules) => `${QUEUES}<queuePlacementPolicy>${rules}</queuePlacementPolicy>`;
const nested = (rule) => policy(`<rule name="nestedUserQueue">${rule}</rule><rule name="reject"/>`);

function route({ scheduler }, applicant) {
  const all = { user: 'ann.lee', groups: ['staff', 'ops'], queue: '', applicationName: '', ...applicant };
  const { leaf, refusal } = scheduler.policy.route(all, scheduler.queues);
  return leaf?.path ?? refusal;
}

const paths = ({ scheduler }) => scheduler.queues.root.subtree().map(({ path }) => path);

test.each([
  [QUEUES, '', 'root.ann_dot_lee'],
  [QUEUES, 'default', 'root.ann_dot_lee'],
  [QUEUES, 'root.default', 'root.default'],
  [QUEUES, 'etl', 'root.etl'],
  [QUEUES, 'new.deep', 'root.new.deep'],
  [policy('<rule name="specified" create="false"/><rule name="default" queue="etl"/>'), 'new', 'root.etl'],
  [nested('<rule name="primaryGroup" create="false"/>'), 'etl', 'root.staff.ann_dot_lee'],
])('placement %# finds its queue', (content, queue, path) => {
  expect(route(fairRig(content), { queue })).toBe(path);
});

test('without undeclared pools, applications fall to the default queue', () => {
  const rig = fairRig(QUEUES, { 'yarn.scheduler.fair.allow-undeclared-pools': 'false' });
  expect(route(rig, { queue: 'new' })).toBe('root.default');
});

const CLOSED = queue(
  'root',
  { aclSubmitApps: ' ', aclAdministerApps: 'bob' },
  queue('open', { aclSubmitApps: ' ops' }),
);

test.each([
  [QUEUES, { queue: 'staff' }, 'root.staff is not a leaf queue'],
  [QUEUES, { queue: 'root' }, 'root is not a leaf queue'],
  [QUEUES, { queue: 'etl.mine' }, 'root.etl is a leaf queue, so no queue can be made in it'],
  [QUEUES, { queue: 'new..deep' }, 'illegal queue name'],
  [QUEUES, { queue: 'a.'.repeat(100_000) }, 'queues nest at most 50 deep'],
  [nested('<rule name="specified"/>'), { queue: 'etl' }, 'rejected by placement rules'],
  [policy('<rule name="primaryGroup"/>'), { groups: [] }, 'hadoop.user.group.static.mapping.overrides'],
  [CLOSED, { queue: 'new' }, 'does not have permission'],
  [CLOSED, { queue: 'open', groups: [] }, 'does not have permission'],
])('refusal %# says why, and makes no queue', (content, applicant, reason) => {
  const rig = fairRig(content);
  const before = paths(rig);
  expect(route(rig, applicant)).toContain(reason);
  expect(paths(rig)).toEqual(before);
});

test("a queue admits those on its own list, and its ancestors' administrators", () => {
  const rig = fairRig(CLOSED);
  expect(route(rig, { queue: 'open' })).toBe('root.open');
  expect(route(rig, { queue: 'open', user: 'bob', groups: [] })).toBe('root.open');
});

test('empty queues that were made on demand do not pile up', () => {
  const rig = fairRig('');
  rig.submit(route(rig, { queue: 'busy' }));
  for (let count = 0; count < 100; count++) route(rig, { queue: `team${count}.jobs` });
  expect(paths(rig)).toEqual(['root', 'root.busy', 'root.team99', 'root.team99.jobs']);
});

test('after a restart, an application gets its queue back whatever the rules now say', () => {
  const rig = fairRig(`${CLOSED}<queuePlacementPolicy><rule name="reject"/></queuePlacementPolicy>`);
  expect(route(rig, { queue: 'root.homes.ann', resumed: true })).toBe('root.homes.ann');
});
