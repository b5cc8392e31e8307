// What the ResourceManager remembers across a restart, and the edits that alone change it. Asks and nodes are
// not here: ApplicationMasters and NodeManagers tell of them again.
import type { Journal, StateMachine } from '../../shared/journal/journal.ts';
import { MapTable } from '../../shared/journal/map-table.ts';
import {
  type ContainerId,
  ExitStatus,
  type FinalApplicationStatus,
  type NodeId,
  type Resource,
} from '../../shared/protocol/yarn/records.ts';
import { invariant } from '../../shared/util/errors.ts';
import { applicationOf, formatApplicationId } from '../../shared/yarn/ids.ts';
import type { LabelBook } from './labels.ts';
import type { RequestRow } from './scheduler/ask.ts';
import { plus } from './scheduler/resources.ts';

const FORMAT_VERSION = 1;

export type Outcome = 'FINISHED' | 'FAILED' | 'KILLED';

/** FINISHING: the ApplicationMaster has given its verdict, and is left to clean up and exit. */
export type ApplicationState = 'SUBMITTED' | 'ACCEPTED' | 'RUNNING' | 'FINISHING' | Outcome;

/** SCHEDULED waits for the ApplicationMaster's container, LAUNCHED for it to register, FINISHING for it to exit. */
export type AttemptState = 'SCHEDULED' | 'LAUNCHED' | 'RUNNING' | 'FINISHING' | Outcome;

export type MasterAddress = Readonly<{ host: string; rpcPort: number; trackingUrl: string }>;

export type AttemptRecord = Readonly<{
  state: AttemptState;
  master: MasterAddress;
  masterContainer?: ContainerRecord;
  /** Of the ApplicationMaster's container, if its end was that of the attempt. */
  exitStatus?: number;
  diagnostics: string;
  startedWallMs: number;
  launchedWallMs: number;
  finishedWallMs: number;
}>;

/** Sums over the containers that an application has lost to preemption. */
export type Preempted = Resource &
  Readonly<{ memoryMbSeconds: number; vcoreSeconds: number; masters: number; others: number }>;

export const NONE_PREEMPTED: Preempted = {
  memoryMb: 0,
  vcores: 0,
  memoryMbSeconds: 0,
  vcoreSeconds: 0,
  masters: 0,
  others: 0,
};

export type ApplicationRecord = Readonly<{
  key: string;
  /** Its place among all submissions. */
  order: number;
  user: string;
  /** The submission context, as it is on the wire. */
  spec: Buffer;
  /** Empty when the client runs the ApplicationMaster itself. */
  masterRequests: readonly RequestRow[];
  state: ApplicationState;
  /** Undefined if no queue took it. */
  queuePath?: string;
  priority: number;
  expiresWallMs?: number;
  finalStatus: FinalApplicationStatus;
  diagnostics: string;
  submittedWallMs: number;
  finishedWallMs: number;
  /** Whether a node has failed to hand in its logs. */
  hasLostLogs?: true;
  /** By the containers that have ended. */
  consumed: { memoryMbSeconds: number; vcoreSeconds: number };
  preempted?: Preempted;
  attempts: AttemptRecord[];
}>;

export type ContainerEnd = Readonly<{ exitStatus: number; diagnostics: string }>;

/** Kept from the moment that its token is handed out until its ApplicationMaster has heard of its end. */
export type ContainerRecord = Readonly<{
  key: string;
  id: ContainerId;
  isMaster: boolean;
  nodeName: string;
  nodeId: NodeId;
  nodeHttpAddress: string;
  size: Resource;
  priority: number;
  requestId: number;
  createdWallMs: number;
  end?: ContainerEnd;
}>;

export class State {
  /** One row: the latest `Context.epoch`. */
  readonly epoch = new MapTable<'latest', number>(() => 'latest');
  /** One row. */
  readonly labels = new MapTable<'latest', LabelBook>(() => 'latest');
  readonly applications = new MapTable<string, ApplicationRecord>(({ key }) => key);
  readonly containers = new MapTable<string, ContainerRecord>(({ key }) => key);
}

type Edits = {
  started: { epoch: number };
  labelsChanged: { book: LabelBook };
  applicationSubmitted: { application: ApplicationRecord };
  applicationChanged: { key: string; change: Partial<ApplicationRecord> };
  applicationForgotten: { key: string };
  attemptStarted: { key: string; attempt: AttemptRecord };
  /** Only an application's latest attempt can change. */
  attemptChanged: { key: string; change: Partial<AttemptRecord> };
  containerAcquired: { container: ContainerRecord };
  containerEnded: { key: string; end: ContainerEnd; wallMs: number };
  containersForgotten: { keys: string[] };
};

export type Edit<Kind extends keyof Edits = keyof Edits> = { [K in Kind]: { kind: K } & Edits[K] }[Kind];

/** The state, and the one way to change it. */
export type Store = Readonly<{ state: State; journal: Pick<Journal<Edit>, 'epoch' | 'commit'> }>;

/** Records change in place, so whoever holds one sees it as it is now. */
const appliers: { [Kind in keyof Edits]: (state: State, edit: Edit<Kind>) => void } = {
  started: (state, { epoch }) => state.epoch.put(epoch),
  labelsChanged: (state, { book }) => state.labels.put(book),
  applicationSubmitted: ({ applications }, { application }) => applications.put(application),
  applicationChanged: ({ applications }, { key, change }) =>
    Object.assign(toChange(applications, key), change),
  applicationForgotten: ({ applications }, { key }) => applications.delete(key),
  attemptStarted: ({ applications }, { key, attempt }) => toChange(applications, key).attempts.push(attempt),

  attemptChanged({ applications }, { key, change }) {
    const attempt = toChange(applications, key).attempts.at(-1);
    invariant(attempt !== undefined, `${key} has no attempt`);
    Object.assign(attempt, change);
  },

  containerAcquired: ({ containers }, { container }) => containers.put(container),

  containerEnded({ applications, containers }, { key, end, wallMs }) {
    const { id, size, isMaster, createdWallMs } = Object.assign(toChange(containers, key), { end });
    const application = toChange(applications, formatApplicationId(applicationOf(id)));
    const { consumed, preempted = NONE_PREEMPTED } = application;
    const seconds = Math.max(wallMs - createdWallMs, 0) / 1000;
    consumed.memoryMbSeconds += size.memoryMb * seconds;
    consumed.vcoreSeconds += size.vcores * seconds;
    if (end.exitStatus !== ExitStatus.preempted) return;
    const sums: Preempted = {
      ...plus(preempted, size),
      memoryMbSeconds: preempted.memoryMbSeconds + size.memoryMb * seconds,
      vcoreSeconds: preempted.vcoreSeconds + size.vcores * seconds,
      masters: preempted.masters + (isMaster ? 1 : 0),
      others: preempted.others + (isMaster ? 0 : 1),
    };
    Object.assign(application, { preempted: sums });
  },

  containersForgotten({ containers }, { keys }) {
    for (const key of keys) containers.delete(key);
  },
};

export function stateMachine(state: State): StateMachine<Edit> {
  return {
    formatVersion: FORMAT_VERSION,
    apply: <Kind extends keyof Edits>(edit: Edit<Kind>) => appliers[edit.kind](state, edit),
    tables: { ...state },
  };
}

function toChange<Row>(table: MapTable<string, Row>, key: string): Row {
  const row = table.rows.get(key);
  invariant(row !== undefined, `an edit names ${key}, which is not known`);
  table.changed.add(key);
  return row;
}
