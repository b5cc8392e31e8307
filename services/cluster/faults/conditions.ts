// What the cluster's injector and a node's layer tell each other. It is all plain data, to work across processes.

export type DiskCondition = 'disk-full' | 'disk-error';

export type Slowness = Readonly<{ latency?: number; bandwidth?: number }>;

/** The nodes that a partitioned one can still reach, itself among them. */
export type Island = Readonly<{
  /** Where they listen, as `host:port`. */
  addresses: ReadonlySet<string>;
  /** Whence they call. Masters dial nobody, so whoever calls from their address is a client. */
  workerIps: ReadonlySet<string>;
}>;

export type CallEffect = Readonly<
  | { kind: 'throw'; className: string; message: string }
  | { kind: 'delay'; delayMs: number }
  | { kind: 'drop-reply' }
  /** The call goes on once the fault that it set off has struck. */
  | { kind: 'trigger' }
>;

/** Without a method, it is for every call of the NameNode's clients. `path` and `stage` are patterns. */
export type CallRule = Readonly<{
  id: number;
  method?: string;
  path?: string;
  stage?: string;
  effect: CallEffect;
}>;

/** All that is wrong with one node at the moment. */
export type Conditions = Readonly<{
  wallOffsetMs: number;
  holdsSafeMode: boolean;
  disk?: DiskCondition;
  slowness?: Slowness;
  island?: Island;
  /** Oldest first. */
  rules: readonly CallRule[];
  /** Whether a trigger counts the bytes of its blocks. */
  countsBytes: boolean;
}>;

export type ServedMethod = Readonly<{ name: string; namesPaths: boolean }>;

/**
 * The injector, as one node sees it. Counts are kept there, since they span nodes and outlast their lives.
 * A promise is rejected if a fault was set off, and could not strike.
 */
export type Referee = Readonly<{
  serves(methods: readonly ServedMethod[]): void;
  listens(addresses: readonly string[], ip: string): void;
  /** A call has matched the rule. Resolves to whether the rule acts on it. */
  hits(ruleId: number): Promise<boolean>;
  /** Resolves to whether that has set a fault off, which has struck by then. */
  willWrite(sizeBytes: number): Promise<boolean>;
}>;
