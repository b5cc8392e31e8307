import { type ExceptionClass, exceptionClass } from '../exceptions.ts';

function yarnException(name: string): ExceptionClass {
  return exceptionClass(`org.apache.hadoop.yarn.exceptions.${name}`);
}

export const YarnException = yarnException('YarnException');
export const ApplicationNotFoundException = yarnException('ApplicationNotFoundException');
/** Tells an ApplicationMaster to shut down. */
export const ApplicationAttemptNotFoundException = yarnException('ApplicationAttemptNotFoundException');
/** Tells an ApplicationMaster to register, and to send its asks, releases and blacklist again. */
export const ApplicationMasterNotRegisteredException = yarnException(
  'ApplicationMasterNotRegisteredException',
);
export const InvalidApplicationMasterRequestException = yarnException(
  'InvalidApplicationMasterRequestException',
);
export const InvalidResourceRequestException = yarnException('InvalidResourceRequestException');
export const InvalidLabelResourceRequestException = yarnException('InvalidLabelResourceRequestException');
export const InvalidResourceBlacklistRequestException = yarnException(
  'InvalidResourceBlacklistRequestException',
);
export const InvalidContainerReleaseException = yarnException('InvalidContainerReleaseException');
export const ContainerNotFoundException = yarnException('ContainerNotFoundException');
export const InvalidContainerException = yarnException('InvalidContainerException');
export const InvalidAuxServiceException = yarnException('InvalidAuxServiceException');
export const NMNotYetReadyException = yarnException('NMNotYetReadyException');
export const YARNFeatureNotEnabledException = yarnException('YARNFeatureNotEnabledException');

/** Tells a NodeManager to register again. */
export const NodeNotRegisteredException = exceptionClass('minidoop.NodeNotRegisteredException');

/** For a field that the schema calls optional, but that the message makes no sense without. */
export function present<T>(value: T | undefined, what: string): T {
  if (value === undefined) throw YarnException(`The message lacks ${what}`);
  return value;
}
