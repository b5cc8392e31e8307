import * as commonExceptions from '../../../shared/protocol/exceptions.ts';
import * as hdfsExceptions from '../../../shared/protocol/hdfs/exceptions.ts';
import * as yarnExceptions from '../../../shared/protocol/yarn/exceptions.ts';
import type { CallEffect } from './conditions.ts';
import type { FaultOf } from './fault.ts';
import { InvalidFaultError } from './invalid-fault.ts';

const JAVA_CLASS = /^([A-Za-z_$][\w$]*\.)+[A-Za-z_$][\w$]*$/;

/** Hadoop's NameNode opens its port before it is ready, and until then answers its clients like this. */
export const STILL_STARTING: CallEffect = {
  kind: 'throw',
  className: commonExceptions.RetriableException.className,
  message: 'NameNode still not started',
};

export function effectOf({ method, throw: exception, delay }: FaultOf<'rpc'>): CallEffect {
  if (exception === undefined)
    return delay === undefined ? { kind: 'drop-reply' } : { kind: 'delay', delayMs: delay };
  return {
    kind: 'throw',
    className: fullClassName(exception),
    message: `A fault was injected into ${method}`,
  };
}

function fullClassName(name: string): string {
  if (JAVA_CLASS.test(name)) return name;
  const known = Object.values({ ...commonExceptions, ...hdfsExceptions, ...yarnExceptions })
    .flatMap((exported) => ('className' in exported ? exported.className : []))
    .find((className) => className.split(/[.$]/).at(-1)?.toLowerCase() === name.toLowerCase());
  if (known) return known;
  throw new InvalidFaultError(`Unknown exception "${name}". Give its full name, such as java.io.IOException`);
}
