export type ExecutorInfo = Readonly<{
  /** The id of its YARN container. */
  id: string;
  host: string;
  pid: number;
  cores: number;
}>;

export type StageInfo = Readonly<{
  id: number;
  /** The operator that ends the stage. */
  name: string;
}>;

/** `partition` is the first of the task's. */
export type TaskEvent = Readonly<{ stage: StageInfo; partition: number; executor: ExecutorInfo }>;

/** What a context tells its listeners. */
export type EngineEvent =
  /** The application has waited a while for its ApplicationMaster. `reason` is YARN's. */
  | Readonly<{ kind: 'applicationWaiting'; applicationId: string; reason: string }>
  /** Comes again when YARN has replaced a lost ApplicationMaster. */
  | Readonly<{ kind: 'applicationStarted'; applicationId: string; attempt: number }>
  | Readonly<{ kind: 'executorAdded'; executor: ExecutorInfo }>
  | Readonly<{ kind: 'executorLost'; executor: ExecutorInfo; reason: string }>
  /** Dynamic allocation has given an idle one back. */
  | Readonly<{ kind: 'executorReleased'; executor: ExecutorInfo }>
  /** A job goes by its last stage. */
  | Readonly<{ kind: 'jobStarted'; job: StageInfo }>
  | Readonly<{ kind: 'jobEnded'; job: StageInfo; failure: string | undefined }>
  /** Comes again when a stage resumes, or when some of its output is recomputed. */
  | Readonly<{ kind: 'stageStarted'; stage: StageInfo; tasks: number }>
  | Readonly<{ kind: 'stageFinished'; stage: StageInfo }>
  | (TaskEvent & Readonly<{ kind: 'taskFinished'; durationMs: number; tasksLeft: number }>)
  | (TaskEvent & Readonly<{ kind: 'taskFailed'; reason: string }>);

export type EngineListener = (event: EngineEvent) => void;
