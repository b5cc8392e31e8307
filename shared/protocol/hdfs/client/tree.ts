import { bool, optional, required, string } from '../../schema.ts';
import { Permission } from '../types.ts';
import { call } from './call.ts';

const src = required(1, string);
const dst = required(2, string);
const result = required(1, bool);

export const treeMethods = {
  mkdirs: call(
    'Mkdirs',
    {
      src,
      masked: required(2, Permission),
      createParent: required(3, bool),
      unmasked: optional(4, Permission),
    },
    { result },
  ),
  delete: call('Delete', { src, recursive: required(2, bool) }, { result }),
  rename: call('Rename', { src, dst }, { result }),
  rename2: call(
    'Rename2',
    { src, dst, overwriteDest: required(3, bool), moveToTrash: optional(4, bool) },
    {},
  ),
};
