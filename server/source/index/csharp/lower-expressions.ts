import { unicode, wordsIn } from '../../unicode';
import { CFamilyLowering } from '../c-family';
import { not, plainText, truthOf } from '../expressions';
import { type Callee, DISCARDED } from '../lowering';
import type { Node } from '../syntax-node';
import type { Condition, Expression, Lambda, Step, Use } from '../zone-program';
import { plainTypeName, variable } from './declarations';
import type { Body } from './outline';
import { matches } from './patterns';

const FUNCTIONS = new Set(['lambda_expression', 'anonymous_method_expression']);
const DELEGATE_CREATION = unicode(/^new\s+(?:Action|Func|\w*ThreadStart|\w+Callback)\b/);

/** Lowers C# calls, declarations and assignments. */
export abstract class CSharpExpressions extends CFamilyLowering {
  constructor(
    source: string,
    protected readonly body: Body,
    shift: number,
  ) {
    super(source, shift);
  }

  protected lambda(node: Node): Lambda | undefined {
    return FUNCTIONS.has(node.type) ? this.function(node) : undefined;
  }

  protected function(node: Node): Lambda {
    const list = node.childForFieldName('parameters');
    const written = list?.type === 'implicit_parameter' ? [list] : (list?.namedChildren ?? []);
    const parameters = written.map(({ text }) => variable(text));
    return this.asLambda(node, this.lower(node.lastNamedChild, DISCARDED), parameters);
  }

  protected override lowerOwn(node: Node, use: Use): Step[] | undefined {
    const field = (name: string): Node | null => node.childForFieldName(name);
    switch (node.type) {
      case 'invocation_expression':
        return this.invocation(node, use);
      case 'object_creation_expression':
        return this.creation(node, field('type')?.text ?? '', use);
      case 'implicit_object_creation_expression':
        return this.creation(node, this.targetType(node, use), use);
      case 'constructor_initializer': {
        const name = (/^:\s*this/.test(node.text) ? this.body.owner : this.body.base) ?? 'base';
        return this.call(node, { name }, argumentsOf(node), { kind: 'member' });
      }
      case 'variable_declaration':
        return this.declare(node, false);
      case 'declaration_expression':
      case 'declaration_pattern':
        return this.assign(field('name')?.text ?? '_', undefined, {
          type: plainTypeName(field('type')!.text),
        });
      case 'assignment_expression':
        return field('left')!.text === '_'
          ? this.lower(field('right'), DISCARDED)
          : super.lowerOwn(node, use);
      case 'initializer_expression':
        // `new Pass { Name = name }` sets a member, not a variable.
        return this.lowerAll(node.namedChildren.map((each) => each.childForFieldName('right') ?? each));
      case 'prefix_unary_expression':
      case 'postfix_unary_expression':
        return /^(?:\+\+|--)|(?:\+\+|--)$/.test(node.text)
          ? this.assign(node.firstNamedChild!.text)
          : this.lower(node.firstNamedChild, node.text.endsWith('!') ? use : undefined);
      case 'binary_expression':
        return field('operator')?.type === '??' ? this.shortCircuit(node, use) : undefined;
      case 'cast_expression':
        return this.lower(field('value'), use);
      case 'as_expression':
        return this.lower(field('left'), use);
      case 'await_expression':
        return [...this.lower(node.firstNamedChild, use), this.suspension(node)];
      default:
        return super.lowerOwn(node, use);
    }
  }

  protected override condition(node: Node): Condition {
    const field = (name: string): Node => node.childForFieldName(name) ?? node;
    if (node.type === 'is_pattern_expression') return matches(field('expression').text, field('pattern'));
    if (unicode(/^string\.IsNullOr\w+\([\w.]+\)$/i).test(node.text))
      return not(truthOf(argumentsOf(node)[0]!.text));
    return super.condition(node);
  }

  /** `pool.Get()` makes an object, and is not `pool` under another name as a smart pointer's would be. */
  protected override evaluate(node: Node, use?: Use): [Step[], Expression] {
    const [steps, value] = super.evaluate(node, use);
    const losesCall = node.type === 'invocation_expression' && !value.text.endsWith(')');
    return [steps, losesCall ? { ...value, text: node.text.replace(/\s/g, '') } : value];
  }

  /** @param isDisposed A `using` ends the objects with the enclosing block. */
  protected declare(declaration: Node, isDisposed: boolean): Step[] {
    const written = plainTypeName(declaration.childForFieldName('type')?.text ?? '');
    return declaration.namedChildren.slice(1).flatMap((declarator) => {
      if (declarator.type !== 'variable_declarator') return this.lower(declarator);
      const name = declarator.firstNamedChild?.text ?? '';
      const value = declarator.namedChildCount > 1 ? declarator.lastNamedChild : null;
      const type = written ?? plainTypeName(value?.childForFieldName('type')?.text ?? '');
      return isDisposed
        ? [...this.assign(name, undefined, { type }), ...this.lower(value, { kind: 'disposed' })]
        : this.assign(name, value, { type });
    });
  }

  private invocation(node: Node, use: Use): Step[] {
    const target = node.childForFieldName('function')!;
    const args = argumentsOf(node);
    const callee = { ...this.callee(target), manualLifetime: use.kind !== 'disposed' };
    if (this.isExtensionAsFunction(callee, args.length)) callee.receiver = args.shift();
    const outputs = node.lastNamedChild!.namedChildren.filter(({ text }) =>
      unicode(/^(?:out|ref)\s+[\w.]+$/).test(text),
    );
    const steps = [
      ...this.call(node, callee, args, use),
      ...outputs.flatMap((output) => this.assign(output.text.replace(unicode(/^\w+\s+/), ''))),
    ];
    const optional = unicode(/^([\w.]+)\?\./).exec(target.text)?.[1];
    if (optional === undefined || !this.testsForNull(optional)) return steps;
    const test = { condition: truthOf(optional), span: this.span(callee.receiver ?? target) };
    return [{ kind: 'branch', test, then: steps, else: [] }];
  }

  /** `Open(list, name)` is `list.Open(name)`. */
  private isExtensionAsFunction({ name, receiver }: Callee, argumentCount: number): boolean {
    return (
      !receiver &&
      this.body.extensions.some((each) => each.name === name && each.parameters.length === argumentCount - 1)
    );
  }

  /** Otherwise `?.` decides nothing: where `list` is null, `list?.Begin()` is skipped and `list.End()` throws. */
  private testsForNull(path: string): boolean {
    const name = plainText(path).replaceAll('.', String.raw`\??\.`);
    return unicode(String.raw`\b${name}\s*(?:[!=]=\s*null|is\s)|\bif\s*\(!?${name}\)`).test(this.source);
  }

  private callee(target: Node): Callee {
    const isMember = /^(?:member|conditional)_access_expression$/.test(target.type);
    const name = unicode(/\w+/).exec((isMember ? target.lastNamedChild! : target).text)?.[0] ?? '';
    const object = isMember ? target.firstChild! : undefined;
    if (!object || object.text === 'this') return { name };
    if (object.text === 'base') return { name, qualifier: this.body.base ?? 'base' };
    // A delegate's `Invoke` calls the delegate.
    if (name === 'Invoke' && !object.text.endsWith(')')) return this.callee(withoutForgiveness(object));
    return { name, receiver: withoutForgiveness(object) };
  }

  private creation(node: Node, type: string, use: Use): Step[] {
    const path = wordsIn(type.replace(/<.*>/s, ''));
    const callee: Callee = {
      name: path.pop() ?? '',
      qualifier: path.length > 0 ? path.join('::') : undefined,
      manualLifetime: use.kind !== 'disposed',
    };
    const initializer = node.namedChildren.find((child) => child.type === 'initializer_expression');
    return [...this.call(node, callee, argumentsOf(node), use), ...this.lower(initializer)];
  }

  /** The type that `new(…)` makes, where the declaration or the method's head tells it. */
  private targetType(node: Node, use: Use): string {
    if (use.kind === 'returned') return this.body.method.returnType ?? '';
    return node.parent?.parent?.childForFieldName('type')?.text ?? '';
  }
}

/** `list!` is `list`. */
const withoutForgiveness = (node: Node): Node =>
  node.type === 'postfix_unary_expression' ? node.firstNamedChild! : node;

/** The values of a call's arguments, without their names, `ref` or `new Action(…)`. */
function argumentsOf(call: Node): Node[] {
  const list = call.namedChildren.find(({ type }) => type === 'argument_list');
  return (list?.namedChildren ?? []).map((argument) => {
    const value = argument.type === 'argument' ? (argument.lastNamedChild ?? argument) : argument;
    return DELEGATE_CREATION.test(value.text) ? (argumentsOf(value)[0] ?? value) : withoutForgiveness(value);
  });
}
