// The names that people and JSON use for what the wire enumerates.
import { formatAddress } from '../host/address.ts';
import { present } from '../protocol/yarn/exceptions.ts';
import type { ApplicationReport, ApplicationState, NodeReport } from '../protocol/yarn/reports.ts';
import { formatApplicationId } from './ids.ts';

export const APPLICATION_STATES: readonly ApplicationState[] = [
  'NEW',
  'NEW_SAVING',
  'SUBMITTED',
  'ACCEPTED',
  'RUNNING',
  'FINISHED',
  'FAILED',
  'KILLED',
];

type NodeState = NonNullable<NodeReport['state']>;

export const NODE_STATES: readonly NodeState[] = [
  'NS_NEW',
  'NS_RUNNING',
  'NS_UNHEALTHY',
  'NS_DECOMMISSIONED',
  'NS_LOST',
  'NS_REBOOTED',
  'NS_DECOMMISSIONING',
  'NS_SHUTDOWN',
];

/** Stands for the nodes that have no label. */
export const DEFAULT_PARTITION = '<DEFAULT_PARTITION>';

/** `RUNNING` for `NS_RUNNING`: protobuf needs the prefixes, since its enumerations share one namespace. */
export function plainName(wireName: string | undefined): string | undefined {
  return wireName?.replace(/^(APP_ATTEMPT|APP|NS|LOG|C|Q)_/, '');
}

export function nodeStateNamed(word: string): NodeState | undefined {
  return NODE_STATES.find((state) => plainName(state) === word.toUpperCase());
}

export function applicationIdOf({ applicationId }: ApplicationReport): string {
  return formatApplicationId(present(applicationId, 'an application id'));
}

export function nodeIdOf({ nodeId }: NodeReport): string {
  return formatAddress(present(nodeId, 'a node id'));
}
