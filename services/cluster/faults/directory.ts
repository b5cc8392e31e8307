import type { NodePlan } from '../topology.ts';
import type { CallRule, Island, ServedMethod } from './conditions.ts';
import { InvalidFaultError } from './invalid-fault.ts';

/** What the nodes have told of themselves: the methods that they serve, and where they listen. */
export class Directory {
  /** By their names in lower case. */
  readonly #methods = new Map<string, ServedMethod>();
  readonly #listeners = new Map<string, NodePlan>();
  readonly #workerIps = new Map<NodePlan, string>();

  addMethods(methods: readonly ServedMethod[]): void {
    for (const method of methods) this.#methods.set(method.name.toLowerCase(), method);
  }

  addListener(node: NodePlan, addresses: readonly string[], ip: string): void {
    for (const address of addresses) this.#listeners.set(address, node);
    if (node.worker) this.#workerIps.set(node, ip);
  }

  /** Picks calls by their method, and by a pattern for a path that they name. */
  selectCalls(name: string, path: string | undefined): Pick<CallRule, 'method' | 'path'> {
    const method = this.#methods.get(name.toLowerCase());
    if (!method) {
      const known = Array.from(this.#methods.values(), (served) => served.name)
        .sort()
        .join(', ');
      throw new InvalidFaultError(`Unknown method "${name}". This cluster serves ${known}`);
    }
    if (path !== undefined && !method.namesPaths)
      throw new InvalidFaultError(`Calls of ${method.name} name no path, so ${path} would match none`);
    if (path !== undefined && !/^[/*]/.test(path))
      throw new InvalidFaultError(`The pattern ${path} matches no path: start it with /`);
    return { method: method.name, path };
  }

  islandOf(nodes: ReadonlySet<NodePlan>): Island {
    const listeners = this.#listeners.entries().filter(([, node]) => nodes.has(node));
    const workers = this.#workerIps.entries().filter(([node]) => nodes.has(node));
    return {
      addresses: new Set(listeners.map(([address]) => address)),
      workerIps: new Set(workers.map(([, ip]) => ip)),
    };
  }
}
