import type { Resource } from '../../../shared/protocol/yarn/records.ts';

/** Which kinds of resource count, and so how two amounts compare. */
export interface Calculator {
  /** How many containers of this size the room holds. */
  timesFitting(size: Resource, room: Resource): number;
  fits(size: Resource, room: Resource): boolean;
  /** The largest fraction of the whole that the amount takes in any kind that counts. */
  share(amount: Resource, whole: Resource): number;
  /** Negative when `a` is the lesser part of the whole. */
  compare(a: Resource, b: Resource, whole: Resource): number;
}

/** Hadoop's DefaultResourceCalculator: cores are reported, but limit nothing. */
export const MEMORY_ONLY: Calculator = {
  timesFitting: (size, room) => Math.floor(room.memoryMb / size.memoryMb),
  fits: (size, room) => size.memoryMb <= room.memoryMb,
  share: (amount, whole) => fraction(amount.memoryMb, whole.memoryMb),
  compare: (a, b) => a.memoryMb - b.memoryMb,
};

/** Hadoop's DominantResourceCalculator. */
export const DOMINANT: Calculator = {
  timesFitting: (size, room) =>
    Math.floor(Math.min(room.memoryMb / size.memoryMb, room.vcores / size.vcores)),
  fits: (size, room) => size.memoryMb <= room.memoryMb && size.vcores <= room.vcores,
  share: greaterShare,
  compare: (a, b, whole) =>
    greaterShare(a, whole) - greaterShare(b, whole) || lesserShare(a, whole) - lesserShare(b, whole),
};

function greaterShare(amount: Resource, whole: Resource): number {
  return Math.max(fraction(amount.memoryMb, whole.memoryMb), fraction(amount.vcores, whole.vcores));
}

function lesserShare(amount: Resource, whole: Resource): number {
  return Math.min(fraction(amount.memoryMb, whole.memoryMb), fraction(amount.vcores, whole.vcores));
}

/** Of nothing, any part is 0. */
export function fraction(part: number, whole: number): number {
  return whole === 0 ? 0 : part / whole;
}
