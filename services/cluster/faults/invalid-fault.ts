/** The fault, as asked for, makes no sense on this cluster. Nothing was done. */
export class InvalidFaultError extends Error {
  override readonly name = 'InvalidFaultError';
  /** For the admin API. */
  readonly statusCode = 400;
}
