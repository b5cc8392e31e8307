import {
  bytes,
  type Decoded,
  enumeration,
  message,
  optional,
  repeated,
  required,
  string,
  uint32,
} from '../../schema.ts';
import { call } from './call.ts';

export const XAttrNamespace = enumeration('hadoop.hdfs.XAttrProto.XAttrNamespaceProto', {
  USER: 0,
  TRUSTED: 1,
  SECURITY: 2,
  SYSTEM: 3,
  RAW: 4,
});
export type XAttrNamespace = Decoded<typeof XAttrNamespace>;

export const XAttr = message('hadoop.hdfs.XAttrProto', {
  namespace: required(1, XAttrNamespace),
  /** Without the namespace in front. */
  name: required(2, string),
  value: optional(3, bytes),
});
export type XAttr = Decoded<typeof XAttr>;

export const XAttrSetFlag = { create: 1, replace: 2 } as const;

const src = required(1, string);

export const xattrMethods = {
  setXAttr: call('SetXAttr', { src, xAttr: optional(2, XAttr), flag: optional(3, uint32) }, {}),
  /** Asking for none gives all. */
  getXAttrs: call('GetXAttrs', { src, xAttrs: repeated(2, XAttr) }, { xAttrs: repeated(1, XAttr) }),
  listXAttrs: call('ListXAttrs', { src }, { xAttrs: repeated(1, XAttr) }),
  removeXAttr: call('RemoveXAttr', { src, xAttr: optional(2, XAttr) }, {}),
};
