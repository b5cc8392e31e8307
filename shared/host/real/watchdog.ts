/** Marks a launch's descendants, so that those that leave its process group can still be found. */
const MARK = 'MINIDOOP_PROCESS_TREE';

/** Shell text that prints the ids of the processes that were started with the given assignment. */
function findMarked(assignment: string): string {
  return process.platform === 'linux'
    ? `grep -lsaF ${assignment} /proc/[0-9]*/environ | cut -d/ -f3`
    : `ps -AEww -o pid=,command= | awk '/[${assignment[0]}]${assignment.slice(1)}/ { print $1 }'`;
}

/**
 * Shell lines that leave a process behind to wait on descriptor 3, whose other end we hold. Whether we close
 * that or die, it then kills the script's process group, and whatever has left the group, as PySpark's workers do.
 * It has a group of its own, so that no signal to the script's group reaches it.
 */
export function watchdogLines(uniqueWord: string): string[] {
  const assignment = `${MARK}=${uniqueWord}`;
  return [
    'set -m',
    '( set +m; read -r -u 3; kill -KILL -- -$$; PATH=$PATH:/usr/bin:/bin',
    // A process may fork between the search and the kill.
    `  for _ in {1..10}; do strays=$(${findMarked(assignment)}); [ "$strays" ] || break; kill -KILL $strays; done`,
    ') >/dev/null 2>&1 &',
    'set +m',
    `export ${assignment}`,
  ];
}
