// Executors and the ApplicationMaster call the driver, never the reverse. It holds each `next...` call until
// it has an answer, and a closed connection tells either side that the other is gone.
import { Packr } from 'msgpackr';
import { method, protocol } from '../../shared/protocol/protocol.ts';
import {
  bool,
  bytes,
  type Decoded,
  defaulted,
  int32,
  int64,
  message,
  optional,
  packed,
  repeated,
  required,
  string,
} from '../../shared/protocol/schema.ts';
import type { Token } from '../../shared/protocol/security.ts';
import type { RpcServerOptions } from '../../shared/rpc/server.ts';
import { TokenAuthority } from '../../shared/rpc/tokens.ts';
import type { Recipe } from './plan.ts';
import { BlockIdMessage } from './storage/protocol.ts';

/** The most that a stage's code or a task's input may take, since each travels in one message. */
const MAX_PAYLOAD_BYTES = 100 * 1024 * 1024;

export function withinPayloadLimit(payload: Buffer, what: string, advice: string): Buffer {
  if (payload.length <= MAX_PAYLOAD_BYTES) return payload;
  throw new RangeError(
    `${what} takes ${payload.length} bytes, and the limit is ${MAX_PAYLOAD_BYTES}. ${advice}`,
  );
}

const Empty = message('minidoop.engine.Empty', {});
const TaskId = message('minidoop.engine.TaskId', { taskId: required(1, int64) });

const Assignment = message('minidoop.engine.Assignment', {
  taskId: required(1, int64),
  stageId: required(2, int64),
  partition: required(3, int32),
  /** A large one is left for `getRecipe`, so that a hand always fits in a message. */
  recipe: optional(4, bytes),
});
export type Assignment = Decoded<typeof Assignment>;

const BlockChange = message('minidoop.engine.BlockChange', {
  block: required(1, BlockIdMessage),
  executorId: required(2, string),
  isHeld: required(3, bool),
});
export type BlockChange = Decoded<typeof BlockChange>;

/** Has one of these. */
const Notice = message('minidoop.engine.Notice', {
  cancelTask: optional(1, int64),
  dropDataset: optional(2, int64),
  dropVariable: optional(3, int64),
  /** The ids of the tasks that wrote them. */
  dropOutputs: packed(4, int64),
  /** From now on, its stored partitions move to disk when memory is short. */
  pinDataset: optional(5, int64),
});
export type Notice = Partial<Decoded<typeof Notice>>;

/** Has `wasDeclined`, or else `failure`, or else `result`, or else `shuffleEnds`. */
const TaskReport = message('minidoop.engine.TaskReport', {
  taskId: required(1, int64),
  failure: optional(2, string),
  /** With `failure`: the task whose output could not be fetched. */
  sourceTaskId: optional(3, int64),
  /** What `sendResult` has not carried yet. */
  result: optional(4, bytes),
  shuffleEnds: packed(5, int64),
  /** With `failure`: a persisted partition was not where the recipe said. */
  wasMisled: optional(6, bool),
  /** All that the executor has learnt since its last report. */
  blockChanges: repeated(7, BlockChange),
  /** What the task added to accumulators. */
  updates: optional(8, bytes),
  durationMs: required(9, int64),
  wasDeclined: optional(10, bool),
});
export type TaskReport = Decoded<typeof TaskReport>;

const Reports = message('minidoop.engine.Reports', { reports: repeated(1, TaskReport) });

export const ExecutorProtocol = protocol('minidoop.engine.ExecutorProtocol', {
  register: method(
    message('minidoop.engine.ExecutorRegistration', {
      id: required(1, string),
      /** The application attempt that started it. */
      attempt: required(2, int32),
      host: required(3, string),
      port: required(4, int32),
      pid: required(5, int32),
    }),
    Empty,
  ),
  /** One call for each core, so a hand of tasks costs one round trip. */
  nextHand: method(Reports, message('minidoop.engine.Hand', { assignments: repeated(1, Assignment) })),
  /** For what can't wait until the hand is played. */
  report: method(Reports, Empty),
  getRecipe: method(TaskId, message('minidoop.engine.Recipe', { recipe: required(1, bytes) })),
  nextNotice: method(Empty, Notice),
  resign: method(message('minidoop.engine.Resignation', { reason: required(1, string) }), Empty),
  getPlan: method(TaskId, message('minidoop.engine.Plan', { plan: required(1, bytes) })),
  sendResult: method(
    message('minidoop.engine.ResultPart', { taskId: required(1, int64), part: required(2, bytes) }),
    Empty,
  ),
});

const Place = message('minidoop.engine.Place', { host: required(1, string), rack: required(2, string) });
export type Place = Decoded<typeof Place>;

/** An empty order only shows that the driver is alive. */
const Order = message('minidoop.engine.Order', {
  /** How many executors to keep running. */
  executors: optional(1, int32),
  /** With `executors`: the machines that hold the input, best first. */
  places: repeated(2, Place),
  /** The id of an executor that the driver has written off. */
  replace: optional(3, string),
  /** Ends the application: as failed if there is a `failure`. */
  finish: defaulted(4, bool, false),
  failure: optional(5, string),
  /** The id of an executor that is no longer needed. */
  release: optional(6, string),
});
export type Order = Decoded<typeof Order>;

export const MasterProtocol = protocol('minidoop.engine.MasterProtocol', {
  register: method(message('minidoop.engine.MasterRegistration', { attempt: required(1, int32) }), Empty),
  nextOrder: method(Empty, Order),
  containerEnded: method(
    message('minidoop.engine.ContainerEnd', { id: required(1, string), reason: required(2, string) }),
    Empty,
  ),
});

const packr = new Packr();

export function encodeRecipe(recipe: Recipe): Buffer {
  return packr.pack(recipe);
}

export function decodeRecipe(encoded: Buffer): Recipe {
  return packr.unpack(encoded);
}

/** What the processes of one application show each other, and how their ports check it. */
export type Membership = Readonly<{ token: Token; auth: RpcServerOptions['auth'] }>;

export function membership(secret: Buffer): Membership {
  const authority = new TokenAuthority(secret, 'MINIDOOP_ENGINE');
  return { token: authority.issue(Buffer.from('member')), auth: { tokens: authority.verifier(String) } };
}
