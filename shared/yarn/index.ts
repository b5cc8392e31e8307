export type { ContainerRequest } from './ask-table.ts';
export { type Credentials, decodeCredentials, emptyCredentials, findToken } from './credentials.ts';
export * from './ids.ts';
export type { ContainerFile, ContainerSpec } from './launch.ts';
export { NodeManagerClient } from './node-manager-client.ts';
export * from './scheduler-client.ts';
export { TokenKind } from './tokens.ts';
export * from './yarn-client.ts';
