// From a NodeManager to `yarn.resourcemanager.resource-tracker.address`, holding a daemon token.
// The ResourceManager never dials a node. A NodeManager:
//
//   1. calls `register`, which opens a session;
//   2. keeps exactly one `heartbeat` open, and carries out the commands that it returns;
//   3. calls `reportContainers`, beside the open heartbeat, as soon as a container starts or ends.
//
// After a transport failure it repeats the same call: all are safe to repeat, and the session outlives
// a connection. `NodeNotRegisteredException` means that the session is over, because the node was given up
// for lost or the ResourceManager restarted: go back to 1. A node is lost when the connection of its
// last heartbeat has been gone for 2 s, or no heartbeat has come for 10 s.
import { method, protocol } from '../protocol.ts';
import {
  bool,
  type Decoded,
  int32,
  int64,
  message,
  optional,
  repeated,
  required,
  string,
} from '../schema.ts';
import { StartContainerRequest } from './container-management.ts';
import { ApplicationId, ContainerId, ContainerStatus, NodeId, Resource } from './records.ts';
import { Utilization } from './reports.ts';
import { SignalContainer } from './signals.ts';
import { ContainerTokenIdentifier } from './token-identifiers.ts';

/** The ResourceManager answers a heartbeat within this time, with or without commands. */
export const HEARTBEAT_HOLD_MS = 3000;

export const NodeSession = message('minidoop.NodeSession', {
  /** Names this run of the ResourceManager. A container token with another `rmIdentifier` is stale. */
  epoch: required(1, int64),
  id: required(2, int64),
});
export type NodeSession = Decoded<typeof NodeSession>;

export const KillContainer = message('minidoop.KillContainer', {
  containerId: required(1, ContainerId),
  /** What the container is to end with. */
  exitStatus: required(2, int32),
  diagnostics: required(3, string),
});

/** Has exactly one of the optional fields. */
export const NodeCommand = message('minidoop.NodeCommand', {
  /** Counts from 1 in each session. A command is sent again until a heartbeat acknowledges it. */
  sequence: required(1, int64),
  /**
   * Start this ApplicationMaster, as `startContainers` would. Its AMRM token and environment are already in
   * the launch context. If it can't be started, report it as `C_COMPLETE`, with the reason as diagnostics.
   */
  launchMaster: optional(2, StartContainerRequest),
  /** Ignore it if the container is unknown, or has ended. */
  killContainer: optional(3, KillContainer),
  /** Kill whatever this application still runs here, hand in its logs, and delete its files. */
  finishApplication: optional(4, ApplicationId),
  /** Ignore it unless the container's process runs. */
  signalContainer: optional(5, SignalContainer),
});
export type NodeCommand = Decoded<typeof NodeCommand>;

export const NodeRegistration = message('minidoop.NodeRegistration', {
  /** Where the node serves ContainerManagementProtocol. The host is its name for locality. */
  nodeId: required(1, NodeId),
  rack: required(2, string),
  capability: required(3, Resource),
  httpPort: optional(4, int32),
  /** The token of each container that has not ended. Commands follow to kill those that are not wanted. */
  liveContainers: repeated(5, ContainerTokenIdentifier),
  /** The applications that have files here. Commands follow to finish those that are over. */
  applications: repeated(6, ApplicationId),
  /** The ends that are yet to be reported, by which a restarted ResourceManager tells them from losses. */
  endedContainers: repeated(7, ContainerStatus),
});
export type NodeRegistration = Decoded<typeof NodeRegistration>;

export const NodeTrackerProtocol = protocol('minidoop.NodeTrackerProtocol', {
  /** Ends any earlier session of the same daemon, whose containers then count as lost. */
  register: method(
    NodeRegistration,
    message('minidoop.NodeRegistered', { session: required(1, NodeSession) }),
  ),
  heartbeat: method(
    message('minidoop.NodeHeartbeat', {
      session: required(1, NodeSession),
      /** The last command taken in this session, or 0. Acknowledge on receipt, not when the work is done. */
      acknowledgedSequence: required(2, int64),
      containersUtilization: optional(3, Utilization),
    }),
    message('minidoop.NodeCommands', {
      /** Drop the commands unless this is the epoch of the current session. */
      epoch: required(1, int64),
      /** In order, and all later than `acknowledgedSequence`. */
      commands: repeated(2, NodeCommand),
    }),
  ),
  /**
   * Report `C_RUNNING` on accepting a container, before localization, and `C_COMPLETE` when it ends for any
   * reason. Keep a status until a call that carries it succeeds. A running container that the
   * ResourceManager does not want is answered with a `killContainer` command.
   */
  reportContainers: method(
    message('minidoop.ContainerStatuses', {
      session: required(1, NodeSession),
      statuses: repeated(2, ContainerStatus),
    }),
    message('minidoop.ContainerStatusesTaken', {}),
  ),
  /** Answers each `finishApplication`, once the node has done what it can with the application's logs. */
  reportLogs: method(
    message('minidoop.LogOutcome', {
      session: required(1, NodeSession),
      applicationId: required(2, ApplicationId),
      succeeded: required(3, bool),
    }),
    message('minidoop.LogOutcomeTaken', {}),
  ),
});
