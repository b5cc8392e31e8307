const STATUS_CODES = { invalid: 400, unknown: 404, conflict: 409, busy: 429, unavailable: 503 };

/** A request to the cluster as a whole that was not carried out. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
  /** For the admin API. */
  readonly statusCode: number;

  constructor(
    readonly reason: keyof typeof STATUS_CODES,
    message: string,
  ) {
    super(message);
    this.statusCode = STATUS_CODES[reason];
  }
}
