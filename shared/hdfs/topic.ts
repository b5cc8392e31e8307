import type { Session } from './session.ts';

/** A group of HdfsClient's methods, such as `client.acls`. */
export abstract class Topic {
  constructor(
    protected readonly nameNode: Session['nameNode'],
    protected readonly resolve: (path: string) => string,
  ) {}
}
