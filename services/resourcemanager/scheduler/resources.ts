import type { Resource } from '../../../shared/protocol/yarn/records.ts';

export const NO_RESOURCES: Resource = { memoryMb: 0, vcores: 0 };

/** A running total of containers. */
export class Usage implements Resource {
  memoryMb = 0;
  vcores = 0;
  containers = 0;

  /** A copy that will not change. */
  get resource(): Resource {
    return { memoryMb: this.memoryMb, vcores: this.vcores };
  }

  add(size: Resource, count: number): void {
    this.memoryMb += count * size.memoryMb;
    this.vcores += count * size.vcores;
    this.containers += count;
  }
}

export function plus(a: Resource, b: Resource, times = 1): Resource {
  return { memoryMb: a.memoryMb + times * b.memoryMb, vcores: a.vcores + times * b.vcores };
}

export function minus(a: Resource, b: Resource): Resource {
  return plus(a, b, -1);
}

/** The lesser of each kind. */
export function lesser(a: Resource, b: Resource): Resource {
  return { memoryMb: Math.min(a.memoryMb, b.memoryMb), vcores: Math.min(a.vcores, b.vcores) };
}

/** Works out memory and cores by one formula. */
export function eachKind(formula: (kind: keyof Resource) => number): Resource {
  return { memoryMb: formula('memoryMb'), vcores: formula('vcores') };
}

export function roundUp(amount: number, step: number): number {
  return Math.ceil(amount / step) * step;
}

export function roundDown(amount: number, step: number): number {
  return Math.floor(amount / step) * step;
}
