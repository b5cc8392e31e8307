import { list, type Parser } from './values.ts';

export type Person = Readonly<{ user: string; groups: readonly string[] }>;

/** Whether a user, who is in these groups, is let in. */
export type AccessList = (person: Person) => boolean;

/** Hadoop's `user,user group,group`. A `*` is everybody, and a leading space means that no user is named. */
function parse(value: string): AccessList {
  const [userPart = '', ...groupParts] = value.split(' ');
  const [users, groups] = [list(userPart), list(groupParts.join(' '))];
  if (users.includes('*') || groups.includes('*')) return () => true;
  return (person) => users.includes(person.user) || person.groups.some((group) => groups.includes(group));
}

export const accessList: Parser<AccessList> = Object.assign(parse, { keepsBlanks: true } as const);
