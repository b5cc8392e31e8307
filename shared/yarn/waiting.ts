/** Starts the line of an application's diagnostics that says why it waits. */
export const WAITING = 'Waiting for ';
