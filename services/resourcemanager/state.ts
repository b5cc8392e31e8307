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
import type { LabelBook } from './labels.ts';
import { type ContainerEnd, type LedgerEntry, Ledgers } from './ledgers.ts';
import type { RequestRow } from './scheduler/ask.ts';
import { plus } from './scheduler/resources.ts';

const FORMAT_VERSION = 1;

export type Outcome = 'FINISHED' | 'FAILED' | 'KILLED';

/** FINISHING: the ApplicationMaster has given its verdict, and is left to clean up and exit. */
export type ApplicationState = 'SUBMITTED' | 'ACCEPTED' | 'RUNNING' | 'FINISHING' | Outcome;

/** SCHEDULED waits for the ApplicationMaster's container, LAUNCHED for it to register, FINISHING for it to exit. */
export type AttemptState = 'SCHEDULED' | 'LAUNCHED' | 'RUNNING' | 'FINISHING' | Outcome;

export type MasterAddress = Readonly<{ host: string; rpcPort: number; trackingUrl: string }>;

export type MasterContainer = Readonly<{
  key: string;
  id: ContainerId;
  nodeId: NodeId;
  nodeHttpAddress: string;
}>;

export type AttemptRecord = Readonly<{
  state: AttemptState;
  master: MasterAddress;
  masterContainer?: MasterContainer;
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

export class State {
  /** One row: the latest `Context.epoch`. */
  readonly epoch = new MapTable<'latest', number>(() => 'latest');
  /** One row. */
  readonly labels = new MapTable<'latest', LabelBook>(() => 'latest');
  readonly applications = new MapTable<string, ApplicationRecord>(({ key }) => key);
  /** By daemon's name: those that are out of service whatever the exclude file says. */
  readonly excludedNodes = new MapTable<string, string>((name) => name);
  readonly ledgers = new Ledgers();
}

type Edits = {
  started: { epoch: number };
  labelsChanged: { book: LabelBook };
  exclusionChanged: { name: string; isExcluded: boolean };
  applicationSubmitted: { application: ApplicationRecord };
  applicationChanged: { key: string; change: Partial<ApplicationRecord> };
  applicationForgotten: { key: string };
  attemptStarted: { key: string; attempt: AttemptRecord };
  /** Only an application's latest attempt can change. */
  attemptChanged: { key: string; change: Partial<AttemptRecord> };
  containersHandedOut: { key: string; entries: LedgerEntry[] };
  containersEnded: { key: string; containerKeys: string[]; end: ContainerEnd; wallMs: number };
  containersForgotten: { key: string; containerKeys: string[] };
};

export type Edit<Kind extends keyof Edits = keyof Edits> = { [K in Kind]: { kind: K } & Edits[K] }[Kind];

/** The state, and the one way to change it. */
export type Store = Readonly<{ state: State; journal: Pick<Journal<Edit>, 'epoch' | 'commit'> }>;

/** Records change in place, so whoever holds one sees it as it is now. */
const appliers: { [Kind in keyof Edits]: (state: State, edit: Edit<Kind>) => void } = {
  started: (state, { epoch }) => state.epoch.put(epoch),
  labelsChanged: (state, { book }) => state.labels.put(book),
  exclusionChanged: ({ excludedNodes }, { name, isExcluded }) =>
    isExcluded ? excludedNodes.put(name) : excludedNodes.delete(name),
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

  containersHandedOut: ({ ledgers }, { key, entries }) =>
    ledgers.change(key, ({ out }) => {
      for (const entry of entries) out.set(entry[0], entry);
    }),

  containersEnded: ({ applications, ledgers }, { key, containerKeys, end, wallMs }) =>
    ledgers.change(key, ({ out, ended }) => {
      const application = toChange(applications, key);
      for (const containerKey of containerKeys) {
        const entry = out.get(containerKey);
        invariant(entry !== undefined, 'a container ends that was never handed out');
        out.delete(containerKey);
        ended.set(containerKey, end);
        charge(application, entry, end, wallMs);
      }
    }),

  containersForgotten: ({ ledgers }, { key, containerKeys }) =>
    ledgers.change(key, ({ ended }) => {
      for (const containerKey of containerKeys) ended.delete(containerKey);
    }),
};

/** Adds a container that has ended to its application's sums. */
function charge(application: ApplicationRecord, entry: LedgerEntry, end: ContainerEnd, wallMs: number): void {
  const [key, , memoryMb, vcores, createdWallMs] = entry;
  const { consumed, preempted = NONE_PREEMPTED, attempts } = application;
  const seconds = Math.max(wallMs - createdWallMs, 0) / 1000;
  consumed.memoryMbSeconds += memoryMb * seconds;
  consumed.vcoreSeconds += vcores * seconds;
  if (end.exitStatus !== ExitStatus.preempted) return;
  const isMaster = key === attempts.at(-1)?.masterContainer?.key;
  const sums: Preempted = {
    ...plus(preempted, { memoryMb, vcores }),
    memoryMbSeconds: preempted.memoryMbSeconds + memoryMb * seconds,
    vcoreSeconds: preempted.vcoreSeconds + vcores * seconds,
    masters: preempted.masters + (isMaster ? 1 : 0),
    others: preempted.others + (isMaster ? 0 : 1),
  };
  Object.assign(application, { preempted: sums });
}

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
