import { bytes, type Decoded, message, required, string } from './schema.ts';

export const Token = message('hadoop.common.TokenProto', {
  identifier: required(1, bytes),
  password: required(2, bytes),
  kind: required(3, string),
  service: required(4, string),
});
export type Token = Decoded<typeof Token>;
