import { setting } from './configuration.ts';
import { list, type Parser } from './values.ts';

/** Each user's groups. A user who isn't listed has none. */
export type GroupMapping = ReadonlyMap<string, readonly string[]>;

const mapping: Parser<GroupMapping> = (value) => {
  const members = value.split(';').filter((member) => member.trim() !== '');
  return new Map(
    members.map((member) => {
      const [user, groups = '', ...excess] = member.split('=').map((part) => part.trim());
      if (!user || excess.length > 0) throw new Error('expected a mapping such as ann=staff,ops;bob=staff');
      return [user, list(groups)];
    }),
  );
};

export const groupMapping = setting('hadoop.user.group.static.mapping.overrides', mapping, '');
