import manifest from '../../package.json' with { type: 'json' };

export const LEAST_NODE_MAJOR = Number(/\d+/.exec(manifest.engines.node));
