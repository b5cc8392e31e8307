/** Code that may touch the outside world directly. Everything else gets it from a Host. */
const EDGE = ['(^|/)edge/', '^services/cli/', '^shared/host/real/'];

/** Modules whose results depend on their arguments alone. */
const PURE = [
  '^(node:)?(assert|buffer|path|stream|util|zlib)(/|$)',
  'node_modules/(protobufjs|msgpackr|fast-xml-parser|picomatch|yaml|zod|heap-js)/',
  'node_modules/(fzstd|lz4js|snappyjs|unbzip2-stream)/',
];

const COMPOSERS = '^services/(cluster|simulator|cli)/';

module.exports = {
  forbidden: [
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    { name: 'resolvable', severity: 'error', from: {}, to: { couldNotResolve: true } },
    {
      name: 'shared-imports-no-service',
      severity: 'error',
      from: { path: '^shared/' },
      to: { path: '^services/' },
    },
    {
      name: 'daemons-meet-on-the-wire',
      severity: 'error',
      from: { path: '^services/([^/]+)/', pathNot: [COMPOSERS, '^services/appmaster/'] },
      to: { path: '^services/', pathNot: '^services/$1/' },
    },
    {
      name: 'appmaster-imports-only-the-engine',
      severity: 'error',
      from: { path: '^services/appmaster/' },
      to: { path: '^services/', pathNot: '^services/(appmaster|engine)/' },
    },
    {
      name: 'services-stay-on-host',
      severity: 'error',
      from: { pathNot: [...EDGE, '^shared/util/digest\\.ts$'] },
      to: { pathNot: ['^(services|shared)/', ...PURE] },
    },
    {
      name: 'only-the-edge-imports-the-edge',
      severity: 'error',
      from: { pathNot: [...EDGE, '^services/(cluster|engine)/index\\.ts$'] },
      to: { path: EDGE },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    preserveSymlinks: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['node', 'import', 'default'] },
  },
};
