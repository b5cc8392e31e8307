// A container's life, as a pure state machine:
//
//   preparing ──prepared──▶ running ──stop──▶ stopping
//       │ stop, failed         │ exited           │ exited
//       └──────────────────────┴──▶ ended ◀───────┘
import { ExitStatus } from '../../../shared/protocol/yarn/records.ts';

export type Outcome = Readonly<{ exitStatus: number; diagnostics: string }>;

export type State =
  Readonly<{ phase: 'preparing' | 'running' }> | Readonly<{ phase: 'stopping' | 'ended'; outcome: Outcome }>;

export type Event =
  | Readonly<{ kind: 'prepared' | 'graceOver' }>
  | Readonly<{ kind: 'failed'; reason: string }>
  | Readonly<{ kind: 'stop'; outcome: Outcome }>
  | Readonly<{ kind: 'exited'; containerId: string; exitCode: number; errorOutput: string }>;

export type Effect = 'launch' | 'terminate' | 'kill' | 'reportEnd';

/** After SIGKILL and SIGTERM. */
const KILLED_EXIT_CODES = [137, 143];

export function step(state: State, event: Event): [State, Effect?] {
  if (state.phase === 'ended') return [state];
  switch (event.kind) {
    case 'prepared':
      return [{ phase: 'running' }, 'launch'];
    case 'failed':
      return end(ExitStatus.unset, event.reason);
    case 'stop': {
      const { outcome } = event;
      if (state.phase === 'running') return [{ phase: 'stopping', outcome }, 'terminate'];
      if (state.phase === 'stopping') return [state];
      return end(outcome.exitStatus, outcome.diagnostics, 'Container is killed before being launched.');
    }
    case 'graceOver':
      return [state, 'kill'];
    case 'exited': {
      const { containerId, exitCode, errorOutput } = event;
      const killed = `Container killed on request. Exit code is ${exitCode}`;
      // Why it was stopped says more than which signal it died of.
      if (state.phase === 'stopping') {
        const { exitStatus, diagnostics } = state.outcome;
        return end(exitStatus, diagnostics, killed);
      }
      if (exitCode === 0) return end(ExitStatus.success);
      const failed = `Container exited with a non-zero exit code ${exitCode}.`;
      if (KILLED_EXIT_CODES.includes(exitCode))
        return end(exitCode, killed, failed, 'Killed by external signal');
      const heading = `Exception from container-launch.\nContainer id: ${containerId}\nExit code: ${exitCode}\n`;
      return end(exitCode, heading, failed, errorOutput);
    }
  }
}

function end(exitStatus: number, ...lines: string[]): [State, Effect] {
  const diagnostics = lines.filter((line) => line !== '').join('\n');
  return [{ phase: 'ended', outcome: { exitStatus, diagnostics } }, 'reportEnd'];
}
