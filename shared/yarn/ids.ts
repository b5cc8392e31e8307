// YARN's ids as text. The text is canonical, so it also serves as a key in maps.
import { IllegalArgumentException } from '../protocol/exceptions.ts';
import { present } from '../protocol/yarn/exceptions.ts';
import type { ApplicationAttemptId, ApplicationId, ContainerId } from '../protocol/yarn/records.ts';

/** A container's number carries the ResourceManager's epoch above its low 40 bits. */
export const CONTAINERS_PER_EPOCH = 2 ** 40;

export function attemptOf({ appAttemptId }: ContainerId): ApplicationAttemptId {
  return present(appAttemptId, 'an attempt id');
}

export function applicationOf(id: ApplicationAttemptId | ContainerId): ApplicationId {
  const { applicationId } = 'attemptId' in id ? id : attemptOf(id);
  return present(applicationId, 'an application id');
}

/** `application_1410901177871_0001` */
export function formatApplicationId(id: ApplicationId): string {
  return `application_${applicationPart(id)}`;
}

/** `appattempt_1410901177871_0001_000001` */
export function formatAttemptId(id: ApplicationAttemptId): string {
  return `appattempt_${applicationPart(applicationOf(id))}_${padded(id.attemptId, 6)}`;
}

/** `container_1410901177871_0001_01_000005`, or `container_e17_1410901177871_0001_01_000005` */
export function formatContainerId(id: ContainerId): string {
  const epoch = Math.floor(id.id / CONTAINERS_PER_EPOCH);
  return [
    epoch > 0 ? `container_e${padded(epoch, 2)}` : 'container',
    applicationPart(applicationOf(id)),
    padded(attemptOf(id).attemptId, 2),
    padded(id.id % CONTAINERS_PER_EPOCH, 6),
  ].join('_');
}

export function parseApplicationId(text: string): ApplicationId {
  const [clusterTimestamp = 0, id = 0] = numbersIn(text, /^application_(\d+)_(\d+)$/, 'ApplicationId');
  return { clusterTimestamp, id };
}

export function parseAttemptId(text: string): ApplicationAttemptId {
  const pattern = /^appattempt_(\d+)_(\d+)_(\d+)$/;
  const [clusterTimestamp = 0, id = 0, attemptId = 0] = numbersIn(text, pattern, 'AppAttemptId');
  return { applicationId: { clusterTimestamp, id }, attemptId };
}

export function parseContainerId(text: string): ContainerId {
  const pattern = /^container_(?:e(\d+)_)?(\d+)_(\d+)_(\d+)_(\d+)$/;
  const numbers = numbersIn(text, pattern, 'ContainerId');
  const [epoch = 0, clusterTimestamp = 0, id = 0, attemptId = 0, sequence = 0] = numbers;
  return {
    appAttemptId: { applicationId: { clusterTimestamp, id }, attemptId },
    id: epoch * CONTAINERS_PER_EPOCH + sequence,
  };
}

function applicationPart({ clusterTimestamp, id }: ApplicationId): string {
  return `${clusterTimestamp}_${padded(id, 4)}`;
}

function padded(value: number, leastDigits: number): string {
  return String(value).padStart(leastDigits, '0');
}

/** The pattern's groups. One that took no part counts as 0. */
function numbersIn(text: string, pattern: RegExp, kind: string): number[] {
  const [, ...groups] = pattern.exec(text) ?? [];
  const numbers = groups.map((digits) => Number(digits ?? 0));
  if (numbers.length === 0 || !numbers.every(Number.isSafeInteger)) {
    throw IllegalArgumentException(`Invalid ${kind}: ${text}`);
  }
  return numbers;
}
