import { type Configuration, ConfigurationError } from '../../../shared/config/configuration.ts';
import { list } from '../../../shared/config/values.ts';
import { invariant } from '../../../shared/util/errors.ts';
import type { Queue } from '../scheduler/queue.ts';
import type { QueueLayout, QueueTree } from '../scheduler/queue-tree.ts';
import { checkChange, checkChildren, checkQueue } from './checks.ts';
import { QueueKeys } from './keys.ts';
import { FLEXIBLE, type LeafRules, type QueueRules, readRules, type Scheme } from './rules.ts';
import type { CapacitySettings } from './settings.ts';

const MAX_DEPTH = 100;
const WILDCARD = '*';

type Declared = Readonly<{ rules: QueueRules; childNames: readonly string[] }>;

/** The rules of every queue, whether the file declares it or it is made on demand. */
export class Rulebook {
  readonly #declared = new Map<string, Declared>();
  readonly #byQueue = new WeakMap<Queue, QueueRules>();

  /** Throws a `ConfigurationError` that names the queue, the key and the reason. */
  constructor(
    private readonly config: Configuration,
    readonly settings: CapacitySettings,
  ) {
    this.#declare('root', []);
  }

  /** Also of a queue that has been removed, which finished applications still refer to. */
  of(queue: Queue): QueueRules {
    let rules = this.#byQueue.get(queue);
    if (rules === undefined) {
      rules = this.#declared.get(queue.path)?.rules;
      if (rules === undefined) {
        invariant(queue.parent, 'the root is not declared');
        rules = this.#fromTemplates(this.of(queue.parent), queue.name, !queue.isLeaf);
      }
      this.#byQueue.set(queue, rules);
    }
    return rules;
  }

  ofLeaf(queue: Queue): LeafRules {
    const { leaf } = this.of(queue);
    invariant(leaf, 'an application is in a parent queue');
    return leaf;
  }

  /** The declared queues, and those made on demand that have applications. */
  layout(current: QueueTree, former: Rulebook = this): QueueLayout {
    const layOut = (name: string, path: string): QueueLayout => {
      const declared = this.#declared.get(path);
      const busy = declared?.rules.leaf ? [] : (current.named(path)[0]?.children ?? []);
      const kept = busy.filter((child) => child.applications > 0 && !former.#declared.has(child.path));
      const names = new Set([...(declared?.childNames ?? []), ...kept.map((child) => child.name)]);
      return { name, children: [...names].map((child) => layOut(child, `${path}.${child}`)) };
    };
    return layOut('root', 'root');
  }

  /** Throws if a refresh may not go from those rules to these. */
  checkFollows(former: Rulebook, current: QueueTree): void {
    for (const [path, { rules }] of former.#declared)
      checkChange(rules, this.#declared.get(path)?.rules, new QueueKeys(this.config, path));
    for (const { path, claimants } of current.root.subtree()) {
      const next = this.#declared.get(path)?.rules;
      if (claimants.size > 0 && next !== undefined && next.leaf === undefined)
        throw new ConfigurationError(
          `Queue ${path} can't be given child queues: it has unfinished applications`,
        );
    }
  }

  #declare(path: string, above: readonly QueueRules[]): QueueRules {
    const keys = new QueueKeys(this.config, path);
    const childNames = keys.get('queues', queueNames) ?? [];
    const rules = readRules(keys, { parent: above[0], hasChildren: childNames.length > 0 }, this.settings);
    if (above.length === 0 && rules.leaf !== undefined) throw keys.invalid('queues', 'names no queue');
    if (above.length === MAX_DEPTH && childNames.length > 0)
      throw keys.invalid('queues', `would nest queues more than ${MAX_DEPTH} deep`);
    this.#declared.set(path, { rules, childNames });
    checkQueue(rules, above);
    const lineage = [rules, ...above];
    const children = childNames.map((name) => this.#declare(`${path}.${name}`, lineage));
    checkChildren(rules, children, this.settings.legacyMode);
    this.#checkTemplates(lineage, rules, rules.creation?.depth ?? 0);
    return rules;
  }

  /** Reads them now, so that a mistake in one stops the start and not a submission. */
  #checkTemplates(lineage: readonly QueueRules[], parent: QueueRules, depth: number): void {
    if (depth > 0) checkQueue(this.#fromTemplates(parent, WILDCARD, false), lineage);
    if (depth <= 1) return;
    const between = this.#fromTemplates(parent, WILDCARD, true);
    this.#checkTemplates([between, ...lineage], between, depth - 1);
  }

  #fromTemplates(parent: QueueRules, name: string, hasChildren: boolean): QueueRules {
    const { path } = parent.keys;
    const madeBy: Scheme = parent.creation?.scheme ?? 'flexible';
    const owners = [...(parent.madeBy === undefined ? [path] : []), ...wildcardForms(path)];
    const sources =
      madeBy === 'managed'
        ? [`${path}.leaf-queue-template`]
        : [hasChildren ? 'parent-template' : 'leaf-template', 'template'].flatMap((template) =>
            owners.map((owner) => `${owner}.${FLEXIBLE}.${template}`),
          );
    const keys = new QueueKeys(this.config, `${path}.${name}`, sources);
    return readRules(keys, { parent, hasChildren, madeBy }, this.settings);
  }
}

/** For root.a.b, these are root.a.* and root.*.*. */
function wildcardForms(path: string): string[] {
  const names = path.split('.');
  return names.slice(1).map((_, index) => [...names].fill(WILDCARD, -1 - index).join('.'));
}

function queueNames(value: string): string[] {
  const names = list(value);
  if (names.some((name) => name.includes('.'))) throw new Error("a queue's name can't have a dot in it");
  if (new Set(names).size < names.length) throw new Error('a queue is named twice');
  return names;
}
