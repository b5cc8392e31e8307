/** The message is the rest of a sentence about the value at hand: "is a WeakMap, ...". */
export class Unshippable extends Error {}

/** How a value was reached. It is put into words only if the value is refused. */
export type Trail =
  | { readonly kind: 'root' }
  | { readonly kind: 'variable'; readonly site: () => { place: string; name: string } }
  | { readonly kind: 'member'; readonly of: Trail; readonly key: PropertyKey }
  /** Anywhere inside a package's closure, whose variables would mean nothing to the user. */
  | { readonly kind: 'packageInternals'; readonly of: Trail };

export class CannotShipError extends Error {
  override readonly name = 'CannotShipError';
}

export function memberOf(of: Trail, key: PropertyKey): Trail {
  return of.kind === 'packageInternals' ? of : { kind: 'member', of, key };
}

export function refuse(trail: Trail, reason: string): CannotShipError {
  if (trail.kind === 'packageInternals') {
    return refuse(trail.of, `was made by a package, with state that can't be sent. ${CREATE_IT_INSIDE}`);
  }
  let path = '';
  let start: Trail = trail;
  for (; start.kind === 'member'; start = start.of) path = formatKey(start.key) + path;
  if (start.kind !== 'variable') return new CannotShipError(`A value given to an operator ${reason}.`);
  const { place, name } = start.site();
  return new CannotShipError(`The function at ${place} uses \`${name}${path}\`, which ${reason}.`);
}

export const CREATE_IT_INSIDE = 'Create it inside the function';

function formatKey(key: PropertyKey): string {
  if (typeof key !== 'string') return `[${String(key)}]`;
  return /^[a-z_$][\w$]*$/i.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
}
