// The calls between a supervisor and a daemon in a process of its own. They go over Node's IPC, and so does the secret.
import type { Serializable } from 'node:child_process';
import { type BirpcReturn, createBirpc } from 'birpc';
import { ConfigurationError } from '../../../../shared/config/configuration.ts';
import { HadoopError } from '../../../../shared/protocol/exceptions.ts';
import { asError } from '../../../../shared/util/errors.ts';
import type { Events, EventType } from '../../events.ts';
import type { Conditions, Referee } from '../../faults/conditions.ts';
import type { Assignment } from '../../node-process.ts';
import type { SettingsKeeper, Values } from '../../settings.ts';
import type { MachineOptions } from '../machine.ts';

export type StartOrder = Omit<Assignment, 'config'> & Readonly<{ settings: Values; machine: MachineOptions }>;

/** The names of its controls, and what it has made of the settings. */
export type StartReport = Readonly<{ controls: string[]; readKeys: string[]; unhonoured: string[] }>;

export type DaemonEnd = Readonly<{
  start(order: StartOrder): Promise<StartReport>;
  control(name: string, args: unknown[]): Promise<unknown>;
  impose(conditions: Conditions): Promise<void>;
  supply(wanted: EventType[]): void;
}>;

export type SupervisorEnd = Referee &
  SettingsKeeper &
  Readonly<{
    publish(type: EventType, event: Events[EventType]): void;
    /** A container's process group has begun, or is gone. */
    noteGroup(leaderPid: number, isAlive: boolean): void;
  }>;

export type Channel<Far extends object> = BirpcReturn<Far, object>;

type Port = Readonly<{
  send?(message: Serializable, sent: (error: Error | null) => void): unknown;
  on(event: 'message', listener: (message: unknown) => void): unknown;
}>;

/** A failure, with the parts by which the admin API and Hadoop's clients tell its kind. */
type Failure = Readonly<{ name: string; message: string; className?: string; statusCode?: number }>;

/** The functions in `notices` are not answered. */
export function openChannel<Far extends object>(
  port: Port,
  near: object,
  notices: (keyof Far)[],
): Channel<Far> {
  return createBirpc<Far, object>(near, {
    // If the other end has gone, its death is the news.
    post: (message) => void port.send?.(message, () => {}),
    on: (listener) => void port.on('message', listener),
    serialize: (message) => (message.e ? { ...message, e: failureOf(asError(message.e)) } : message),
    deserialize: (message) => (message.e ? { ...message, e: errorOf(message.e) } : message),
    eventNames: notices,
    timeout: -1,
  });
}

function failureOf({ name, message, className, statusCode }: Failure): Failure {
  return { name, message, className, statusCode };
}

function errorOf({ name, message, className, statusCode }: Failure): Error {
  if (className) return new HadoopError(className, message);
  if (name === 'ConfigurationError') return new ConfigurationError(message);
  return Object.assign(new Error(message), { name, statusCode });
}
