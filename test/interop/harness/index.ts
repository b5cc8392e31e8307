// Apache Hadoop for tests and benchmarks: its clients to run against us, and its clusters as a peer.

export { type Outcome, Program, runTool } from '../../support/program.ts';
export { startDaemons } from './daemons.ts';
export { distributedShell } from './distributed-shell.ts';
export { buildGoProgram } from './go.ts';
export { findJar, installHadoop } from './installation.ts';
export { FS_SHELL, fsShell, runJava, runJavaFile, startJava } from './jvm.ts';
export { type MiniCluster, startMiniCluster } from './mini-cluster.ts';
export type { Peer, PeerOptions } from './peer.ts';
export { installPython, type PythonInstallation } from './python.ts';
