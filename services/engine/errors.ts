/** A job could not be finished. The context can run others, unless it has stopped. */
export class JobError extends Error {
  override readonly name: string = 'JobError';
}

/** The job was stopped by `cancelJobGroup` or `cancelAllJobs`. */
export class JobCancelledError extends JobError {
  override readonly name = 'JobCancelledError';
}
