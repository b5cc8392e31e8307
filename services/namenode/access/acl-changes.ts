// Each change takes a full ACL and gives a valid one, or throws.
import { type AclEntry, AclEntryScope, AclEntryType } from '../../../shared/protocol/hdfs/client/acls.ts';
import { type Acl, inScope, type Scope } from './acl.ts';
import { AclException } from './exceptions.ts';
import { actionOf, bitsOf, formatBits } from './mode.ts';

const MAX_ENTRIES_PER_SCOPE = 32;
const SCOPES = ['ACCESS', 'DEFAULT'] as const;
const REQUIRED_TYPES = ['USER', 'GROUP', 'OTHER'] as const;

export function mergeEntries(acl: Acl, spec: Acl): Acl {
  checkSize(spec);
  const updated = acl.map((entry) => counterpart(spec, entry) ?? entry);
  return complete([...updated, ...spec.filter((entry) => !counterpart(acl, entry))], spec);
}

export function removeEntries(acl: Acl, spec: Acl): Acl {
  checkSize(spec);
  const removed = acl.filter((entry) => counterpart(spec, entry));
  return complete(
    acl.filter((entry) => !removed.includes(entry)),
    removed,
  );
}

/** A scope of which the spec says nothing stays as it is. */
export function replaceEntries(acl: Acl, spec: Acl): Acl {
  if (spec.length === 0) return removeExtendedEntries(acl);
  checkSize(spec);
  return complete([...spec, ...acl.filter(({ scope }) => inScope(spec, scope).length === 0)], spec);
}

export function removeDefaultEntries(acl: Acl): Acl {
  return inScope(acl, 'ACCESS');
}

export function removeExtendedEntries(acl: Acl): Acl {
  return inScope(acl, 'ACCESS').filter((entry) => !isNamed(entry) && !isMask(entry));
}

/** Adds the default entries and masks that follow from the others. `touched` is what the caller changed. */
function complete(entries: Acl, touched: Acl): Acl {
  const unmasked = withRequiredDefaults(entries.filter((entry) => !isMask(entry)));
  const masks = SCOPES.flatMap((scope) => {
    const given = inScope(entries, scope).findLast(isMask);
    return maskFor(scope, inScope(unmasked, scope), given, inScope(touched, scope)) ?? [];
  });
  const acl = [...unmasked, ...masks].sort(compareEntries);
  validate(acl);
  return acl;
}

function withRequiredDefaults(entries: Acl): Acl {
  if (inScope(entries, 'DEFAULT').length === 0) return entries;
  const copies = removeExtendedEntries(entries).map((entry): AclEntry => ({ ...entry, scope: 'DEFAULT' }));
  return [...entries, ...copies.filter((copy) => !counterpart(entries, copy))];
}

function maskFor(
  scope: Scope,
  entries: Acl,
  given: AclEntry | undefined,
  touched: Acl,
): AclEntry | undefined {
  if (entries.length === 0 || !(given || entries.some(isNamed))) return undefined;
  const isChosen = touched.some(isMask);
  if (isChosen && !given) throw AclException('Invalid ACL: mask is required and cannot be deleted.');
  if (given && (isChosen || touched.length === 0)) return given;
  const groupClass = entries.filter((entry) => entry.type === 'GROUP' || isNamed(entry));
  const union = groupClass.reduce((bits, { permissions }) => bits | bitsOf(permissions), 0);
  return { scope, type: 'MASK', permissions: actionOf(union) };
}

function validate(acl: Acl): void {
  for (const entry of acl) {
    if (counterpart(acl, entry) !== entry) {
      throw AclException('Invalid ACL: multiple entries with same scope, type and name.');
    }
    if (isNamed(entry) && (isMask(entry) || entry.type === 'OTHER')) {
      throw AclException(`Invalid ACL: this entry type must not have a name: ${formatEntry(entry)}.`);
    }
  }
  checkSize(acl);
  if (removeExtendedEntries(acl).length < REQUIRED_TYPES.length) {
    throw AclException('Invalid ACL: the user, group and other entries are required.');
  }
}

function checkSize(acl: Acl): void {
  for (const scope of SCOPES) {
    const { length } = inScope(acl, scope);
    if (length <= MAX_ENTRIES_PER_SCOPE) continue;
    throw AclException(
      `Invalid ACL: ACL has ${length} ${scope.toLowerCase()} entries, which exceeds maximum of ${MAX_ENTRIES_PER_SCOPE}.`,
    );
  }
}

/** The entry for the same scope, type and name. */
function counterpart(acl: Acl, entry: AclEntry): AclEntry | undefined {
  return acl.find((other) => compareEntries(entry, other) === 0);
}

function compareEntries(a: AclEntry, b: AclEntry): number {
  const [aName, bName] = [a.name ?? '', b.name ?? ''];
  return (
    AclEntryScope.values[a.scope] - AclEntryScope.values[b.scope] ||
    AclEntryType.values[a.type] - AclEntryType.values[b.type] ||
    Number(aName > bName) - Number(aName < bName)
  );
}

function isNamed({ name }: AclEntry): boolean {
  return Boolean(name);
}

function isMask({ type }: AclEntry): boolean {
  return type === 'MASK';
}

function formatEntry({ scope, type, name, permissions }: AclEntry): string {
  return `${scope === 'DEFAULT' ? 'default:' : ''}${type.toLowerCase()}:${name}:${formatBits(bitsOf(permissions))}`;
}
