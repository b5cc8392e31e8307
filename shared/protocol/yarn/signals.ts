import { type Decoded, enumeration, message, required } from '../schema.ts';
import { ContainerId } from './records.ts';

const SignalCommand = enumeration('hadoop.yarn.SignalContainerCommandProto', {
  OUTPUT_THREAD_DUMP: 1,
  GRACEFUL_SHUTDOWN: 2,
  FORCEFUL_SHUTDOWN: 3,
});
export type SignalCommand = Decoded<typeof SignalCommand>;

export const SIGNAL_BY_COMMAND = {
  OUTPUT_THREAD_DUMP: 'SIGQUIT',
  GRACEFUL_SHUTDOWN: 'SIGTERM',
  FORCEFUL_SHUTDOWN: 'SIGKILL',
} as const satisfies Record<SignalCommand, string>;

export const SIGNAL_COMMANDS = Object.keys(SIGNAL_BY_COMMAND) as readonly SignalCommand[];

export const SignalContainer = message('hadoop.yarn.SignalContainerRequestProto', {
  containerId: required(1, ContainerId),
  command: required(2, SignalCommand),
});
