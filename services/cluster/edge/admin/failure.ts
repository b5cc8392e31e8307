import { hasZodFastifySchemaValidationErrors } from 'fastify-type-provider-zod';
import { ConfigurationError } from '../../../../shared/config/configuration.ts';
import { FileNotFoundException, HadoopError } from '../../../../shared/protocol/exceptions.ts';
import { ApplicationNotFoundException } from '../../../../shared/protocol/yarn/exceptions.ts';
import { asError } from '../../../../shared/util/errors.ts';

export function failureOf(thrown: unknown): Readonly<{ statusCode: number; message: string }> {
  if (hasZodFastifySchemaValidationErrors(thrown)) {
    const problems = thrown.validation.map(({ instancePath, message }) =>
      [...instancePath.split('/').filter(Boolean), message].join(': '),
    );
    return { statusCode: 400, message: `Invalid request: ${problems.join('; ')}` };
  }
  const error = asError(thrown);
  return { statusCode: statusCodeOf(error), message: error.message };
}

function statusCodeOf(error: Error): number {
  if ('statusCode' in error && typeof error.statusCode === 'number') return error.statusCode;
  if (FileNotFoundException.is(error) || ApplicationNotFoundException.is(error)) return 404;
  return error instanceof HadoopError || error instanceof ConfigurationError ? 400 : 500;
}
