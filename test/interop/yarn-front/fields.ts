/** Every leaf of a JSON value, as `path.to.field: type`. The items of a list share a path. */
export function fieldsOf(json: unknown, path = ''): string[] {
  if (Array.isArray(json)) return [...new Set(json.flatMap((item) => fieldsOf(item, `${path}[]`)))];
  if (typeof json !== 'object' || json === null) return [`${path}: ${typeof json}`];
  return Object.entries(json).flatMap(([name, value]) => fieldsOf(value, `${path}.${name}`));
}

/** Hadoop's fields that minidoop leaves out, with all that is below them. */
const LEFT_OUT = `
  haZooKeeperConnectionState hadoopVersionBuiltOn resourceManagerVersionBuiltOn rmStateStoreName
  containerAssignedPerSecond rmEventQueueSize rmSchedulerBusyPercent schedulerEventQueueSize
  utilizedMB utilizedMBPercent utilizedVirtualCores utilizedVirtualCoresPercent
  resourceInformation.maximumAllocation resourceInformation.minimumAllocation
  health queueAcls queueCapacityVectorInfo normalizedWeight configuredMinResource configuredMaxResource
  maxAMLimitPercentage userAMResourceLimit userAmLimit user.resources hideReservationQueues
  autoCreationEligibility autoCreateChildQueueEnabled isAutoCreatedLeafQueue
  version cpuUtilization memUtilization resourceUtilization
  numQueuedContainers numRunningOpportContainers usedMemoryOpportGB usedVirtualCoresOpport
  amContainerLogs resourceInfo logsLink exportPorts nodesBlacklistedBySystem logUrl exposedPorts allocatedResources`
  .trim()
  .split(/\s+/);

export function isLeftOut(field: string): boolean {
  const path = field.replaceAll('[]', '').replace(':', '.');
  return LEFT_OUT.some((name) => path.includes(`.${name}.`));
}
