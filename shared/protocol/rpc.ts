import {
  bytes,
  type Decoded,
  defaulted,
  enumeration,
  message,
  optional,
  repeated,
  required,
  sint32,
  string,
  uint32,
  uint64,
} from './schema.ts';

const RpcKind = enumeration('hadoop.common.RpcKindProto', {
  RPC_BUILTIN: 0,
  RPC_WRITABLE: 1,
  RPC_PROTOCOL_BUFFER: 2,
});

const Operation = enumeration('hadoop.common.RpcRequestHeaderProto.OperationProto', {
  RPC_FINAL_PACKET: 0,
  RPC_CONTINUATION_PACKET: 1,
  RPC_CLOSE_CONNECTION: 2,
});

export const RequestHeader = message('hadoop.common.RpcRequestHeaderProto', {
  kind: optional(1, RpcKind),
  operation: optional(2, Operation),
  callId: required(3, sint32),
  clientId: required(4, bytes),
  retryCount: defaulted(5, sint32, -1),
});
export type RequestHeader = Decoded<typeof RequestHeader>;

export const MethodHeader = message('hadoop.common.RequestHeaderProto', {
  method: required(1, string),
  protocol: required(2, string),
  protocolVersion: required(3, uint64),
});

const Status = enumeration('hadoop.common.RpcResponseHeaderProto.RpcStatusProto', {
  SUCCESS: 0,
  ERROR: 1,
  FATAL: 2,
});

export const ErrorDetail = enumeration('hadoop.common.RpcResponseHeaderProto.RpcErrorCodeProto', {
  ERROR_APPLICATION: 1,
  ERROR_NO_SUCH_METHOD: 2,
  ERROR_NO_SUCH_PROTOCOL: 3,
  ERROR_RPC_SERVER: 4,
  ERROR_SERIALIZING_RESPONSE: 5,
  ERROR_RPC_VERSION_MISMATCH: 6,
  FATAL_UNKNOWN: 10,
  FATAL_UNSUPPORTED_SERIALIZATION: 11,
  FATAL_INVALID_RPC_HEADER: 12,
  FATAL_DESERIALIZING_REQUEST: 13,
  FATAL_VERSION_MISMATCH: 14,
  FATAL_UNAUTHORIZED: 15,
});
export type ErrorDetail = Decoded<typeof ErrorDetail>;

export const ResponseHeader = message('hadoop.common.RpcResponseHeaderProto', {
  callId: required(1, uint32),
  status: required(2, Status),
  serverVersion: optional(3, uint32),
  exceptionClassName: optional(4, string),
  errorMessage: optional(5, string),
  errorDetail: optional(6, ErrorDetail),
  clientId: optional(7, bytes),
  retryCount: defaulted(8, sint32, -1),
});
export type ResponseHeader = Decoded<typeof ResponseHeader>;

const UserInformation = message('hadoop.common.UserInformationProto', {
  effectiveUser: optional(1, string),
  realUser: optional(2, string),
});

export const ConnectionContext = message('hadoop.common.IpcConnectionContextProto', {
  userInfo: optional(2, UserInformation),
  protocol: optional(3, string),
});

const SaslState = enumeration('hadoop.common.RpcSaslProto.SaslState', {
  SUCCESS: 0,
  NEGOTIATE: 1,
  INITIATE: 2,
  CHALLENGE: 3,
  RESPONSE: 4,
  WRAP: 5,
});

const SaslAuth = message('hadoop.common.RpcSaslProto.SaslAuth', {
  method: required(1, string),
  mechanism: required(2, string),
  protocol: optional(3, string),
  serverId: optional(4, string),
  challenge: optional(5, bytes),
});

export const Sasl = message('hadoop.common.RpcSaslProto', {
  state: required(2, SaslState),
  token: optional(3, bytes),
  auths: repeated(4, SaslAuth),
});
export type Sasl = Decoded<typeof Sasl>;
