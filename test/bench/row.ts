/** One figure of ours beside the same figure of a peer. */
export type Comparison = Readonly<{
  /** Who the peer is, such as "daemons". */
  against: string;
  ours: number;
  peer: number;
  /** Where it is not the row's. */
  target?: number;
  /** The peer had not finished by then. */
  wasStopped?: boolean;
}>;

/** A benchmark. Each file in `rows/` exports one as its default, and the file's name is the row's. */
export type Row = Readonly<{
  work: string;
  unit: string;
  better: 'lower' | 'higher';
  /** How many times better than the peer we mean to be. */
  target: number;
  measure(): Promise<Comparison[]>;
}>;

/** A figure of ours that has no ratio as its target. */
export type Reading = Readonly<{
  work: string;
  unit: string;
  ours: number;
  /** What we mean to stay under. */
  limit?: number;
  /** A figure to show beside it. Lower is better. */
  peer?: Readonly<{ against: string; figure: number }>;
}>;

/** What a file in `rows/` may export in place of a `Row`, or as well. */
export type Readings = Readonly<{ read(): Promise<Reading[]> }>;
