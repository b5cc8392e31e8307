// The client as users get it. Its source, run through tsx, is slower: tsx names each closure as it is made.
import type * as source from '../../shared/hdfs/edge/index.ts';

const built: typeof source = await import(new URL('../../dist/hdfs.js', import.meta.url).href);

export const { connect } = built;
