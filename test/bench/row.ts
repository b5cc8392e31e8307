/** One figure of ours beside the same figure of a peer. */
export type Comparison = Readonly<{
  /** Who the peer is, such as "daemons". */
  against: string;
  ours: number;
  peer: number;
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
