// Turns a function's text into code that can be evaluated on its own. Edits keep every line where it was.
import { type AnyNode, type ClassExpression, type Node, type Program, type Property, parse } from 'acorn';
import { invariant } from '../../../../shared/util/errors.ts';
import { Unshippable } from './refusal.ts';

export interface FunctionSyntax {
  readonly text: string;
  readonly form: 'arrow' | 'function' | 'method' | 'class';
  readonly program: Program;
  /** The function or class itself. */
  readonly node: AnyNode;
  /** How far positions in `program` are ahead of those in `text`. */
  readonly shift: number;
}

type Edit = { readonly node: Node; readonly replacement: string };

/** A class's `extends` clause becomes `extends this`: whoever evaluates it supplies the superclass. */
export function parseFunction(original: string): FunctionSyntax {
  const syntax = parseAnyForm(original);
  const edits = editsFor(syntax.node);
  if (edits.length === 0) return syntax;
  let text = original;
  for (const { node, replacement } of edits.toReversed()) {
    const [start, end] = [node.start - syntax.shift, node.end - syntax.shift];
    const blank = text
      .slice(start, end)
      .replace(/./g, ' ')
      .replace(new RegExp(`^ {0,${replacement.length}}`), '');
    text = text.slice(0, start) + replacement + blank + text.slice(end);
  }
  return parseAnyForm(text);
}

export function hasPrivateMembers(classText: string): boolean {
  if (!classText.includes('#')) return false;
  const { node } = parseAnyForm(classText);
  return (
    node.type === 'ClassExpression' &&
    node.body.body.some((member) => member.type !== 'StaticBlock' && member.key.type === 'PrivateIdentifier')
  );
}

function parseAnyForm(text: string): FunctionSyntax {
  const syntax = parseWrapped('(', text, ')');
  if (!(syntax instanceof SyntaxError)) return syntax;
  const method = parseWrapped('({', text, '})');
  if (!(method instanceof SyntaxError)) return method;
  // The attempt that got further was the one with the right form.
  const { message } = Reflect.get(method, 'pos') - 1 > Reflect.get(syntax, 'pos') ? method : syntax;
  throw new Unshippable(`can't stand on its own: ${message.replace(/ \(\d+:\d+\)$/, '')}`);
}

function parseWrapped(open: string, text: string, close: string): FunctionSyntax | SyntaxError {
  let program: Program;
  try {
    program = parse(open + text + close, { ecmaVersion: 'latest', sourceType: 'module', ranges: true });
  } catch (error) {
    if (error instanceof SyntaxError) return error;
    throw error;
  }
  const [statement] = program.body;
  invariant(statement?.type === 'ExpressionStatement', 'a function in brackets is an expression');
  const { expression } = statement;
  const node = expression.type === 'ObjectExpression' ? expression.properties[0] : expression;
  const form = node && FORMS[node.type];
  invariant(node && form, "a function's text is a function");
  return { text, form, program, node, shift: open.length };
}

const FORMS: Partial<Record<AnyNode['type'], FunctionSyntax['form']>> = {
  ArrowFunctionExpression: 'arrow',
  FunctionExpression: 'function',
  Property: 'method',
  ClassExpression: 'class',
};

function editsFor(node: AnyNode): Edit[] {
  if (node.type === 'ClassExpression') return classEdits(node);
  return node.type === 'Property' ? methodEdits(node) : [];
}

/** A computed name was needed once, by the object that held the method. */
function methodEdits({ computed, key }: Pick<Property, 'computed' | 'key'>): Edit[] {
  return computed ? [{ node: key, replacement: '0' }] : [];
}

/** Removes all that ran when the class was defined. Its results travel as values, as they are by now. */
function classEdits({ superClass, body }: ClassExpression): Edit[] {
  const edits: Edit[] = superClass ? [{ node: superClass, replacement: 'this' }] : [];
  for (const member of body.body) {
    const isStaticField = member.type === 'PropertyDefinition' && member.static;
    if (isStaticField && member.key.type === 'PrivateIdentifier') {
      throw new Unshippable(`has the private static field #${member.key.name}, whose value can't be read`);
    }
    if (isStaticField || member.type === 'StaticBlock') {
      edits.push({ node: member, replacement: ';' });
    } else if (member.computed && !isFixedKey(member.key)) {
      throw new Unshippable('has a member with a computed name, whose variables V8 does not keep');
    }
  }
  return edits;
}

function isFixedKey(key: AnyNode): boolean {
  if (key.type === 'Literal') return true;
  return key.type === 'MemberExpression' && key.object.type === 'Identifier' && key.object.name === 'Symbol';
}
