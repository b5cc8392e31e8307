// What a function takes from outside itself, and how it uses each thing.
import { isBuiltin } from 'node:module';
import type { AnyNode, Identifier } from 'acorn';
import { fullAncestor } from 'acorn-walk';
import { analyze } from 'eslint-scope';
import type { FunctionSyntax } from './function-syntax.ts';
import { Unshippable } from './refusal.ts';

export interface FreeVariable {
  readonly name: string;
  /** Of its first use, in the function's text. */
  readonly offset: number;
  /** Set if every use is of the form `name.member`. */
  readonly members: ReadonlySet<string> | undefined;
  readonly isAssigned: boolean;
  /** As in `name.total += 1` or `name[i] = x`. */
  readonly isWrittenInto: boolean;
  /** Every use is `typeof name`, which needs no such variable. */
  readonly isOnlyProbed: boolean;
}

export interface Dependencies {
  readonly variables: readonly FreeVariable[];
  /** The name by which a plain function calls itself, if it does. */
  readonly selfName: string | undefined;
}

/** From the outermost node down to the one in question. */
type Path = readonly AnyNode[];

export function findDependencies(syntax: FunctionSyntax): Dependencies {
  const paths = new Map<unknown, Path>();
  fullAncestor(syntax.program, (node, _state, path) => {
    checkIsSelfContained(path as Path, syntax);
    if (node.type === 'Identifier') paths.set(node, [...path] as Path);
  });

  const { globalScope, scopes } = analyze(syntax.program as Parameters<typeof analyze>[0], {
    ecmaVersion: 2022,
    sourceType: 'module',
    ignoreEval: true,
  });
  const references = globalScope?.through ?? [];
  const names = new Set(references.map(({ identifier }) => identifier.name));
  const variables = [...names].map((name): FreeVariable => {
    const own = references.filter(({ identifier }) => identifier.name === name);
    const uses = own.map(({ identifier }) => paths.get(identifier) ?? []);
    const members = uses.map(memberTaken);
    return {
      name,
      offset: Math.min(...own.map(({ identifier }) => (identifier as Identifier).start)) - syntax.shift,
      members: members.every((member) => member !== undefined) ? new Set(members) : undefined,
      isAssigned: own.some((reference) => reference.isWrite()),
      isWrittenInto: uses.some(writesInto),
      isOnlyProbed: uses.every((path) => isUnary(path.at(-2), 'typeof')),
    };
  });

  const nameScope = scopes.find((scope) => scope.functionExpressionScope && scope.block === syntax.node);
  return { variables, selfName: nameScope?.variables.find((self) => self.references.length > 0)?.name };
}

function checkIsSelfContained(path: Path, { form }: FunctionSyntax): void {
  const node = path.at(-1);
  if (node?.type === 'ThisExpression' && form === 'arrow' && !path.some(bindsThis)) {
    throw new Unshippable('uses the `this` of the code around it. Copy what it needs into a constant first');
  }
  if (node?.type === 'Super' && form === 'method' && !path.some(({ type }) => type === 'ClassBody')) {
    throw new Unshippable('uses `super`, and so needs the object that it was defined in');
  }
  if (node?.type === 'MetaProperty' && node.meta.name === 'import') {
    throw new Unshippable('uses import.meta. Copy what it needs into a constant first');
  }
  if (
    node?.type === 'ImportExpression' &&
    !(node.source.type === 'Literal' && isBuiltin(`${node.source.value}`))
  ) {
    throw new Unshippable('calls import(). Import the module at the top of the file, so that it can travel');
  }
}

function bindsThis({ type }: AnyNode): boolean {
  return type === 'FunctionExpression' || type === 'FunctionDeclaration' || type === 'ClassBody';
}

function memberTaken(path: Path): string | undefined {
  const parent = path.at(-2);
  if (parent?.type !== 'MemberExpression' || parent.object !== path.at(-1)) return undefined;
  if (parent.property.type === 'Literal') return String(parent.property.value);
  return !parent.computed && parent.property.type === 'Identifier' ? parent.property.name : undefined;
}

function writesInto(path: Path): boolean {
  const [identifier, ...ancestors] = path.toReversed();
  let target = identifier;
  for (const node of ancestors) {
    if (node.type === 'MemberExpression' && node.object === target) {
      target = node;
      continue;
    }
    if (target === identifier) return false;
    if (node.type === 'AssignmentExpression') return node.left === target;
    return node.type === 'UpdateExpression' || node.type === 'ArrayPattern' || isUnary(node, 'delete');
  }
  return false;
}

function isUnary(node: AnyNode | undefined, operator: string): boolean {
  return node?.type === 'UnaryExpression' && node.operator === operator;
}
