import { unicode, wordsIn } from '../../unicode';
import { topLevel } from '../brackets';
import { comparison, expression, not, plainText, subjectsOf, truthOf, variablesIn } from '../expressions';
import type { Parse } from '../grammar';
import { type Callee, DISCARDED, Lowering, VALUE } from '../lowering';
import type { Node } from '../syntax-node';
import type { Condition, Expression, Jump, Lambda, Routine, Step, Test, Use } from '../zone-program';
import { allOf, ALWAYS, configured, matching, methodCall, objectOf, parts, succeeded } from './conditions';
import { variable } from './declarations';

export const RETURNED: Use = { kind: 'returned' };

/** Calls whose result holds their argument, and so keeps a guard alive. */
const HOLDS_ARGUMENT = unicode(/^(?:Some|Ok|(?:\w+::)*(?:Box|Rc|Arc)::new)$/);
/** Methods of `bool` and `Option` that run their closure at once, if at all. */
const RUNS_IF_TRUE = /^(?:then|map|inspect|and_then)$/;
const LEAVES_CLOSURE = ['return_expression', 'try_expression'];

/** What the lowerings of one routine share: a macro's arguments are parsed apart, and have their own. */
export interface Context {
  routine: Routine;
  parse: Parse;
  /** The variables that conditions have read so far. */
  tested: Set<string>;
  /** How `?` leaves. A closure that its own function calls hands the error back, and the work goes on. */
  errorExit: 'throw' | 'return';
}

/** Lowers Rust's calls, closures and conditions. */
export abstract class RustExpressions extends Lowering {
  constructor(
    protected readonly context: Context,
    shift: number,
  ) {
    super(context.routine.text, shift);
  }

  /** Lowers a scope that starts by matching `pattern` against `value`. */
  protected abstract withBindings(bindings: [pattern: Node, value?: Node][], lower: () => Step[]): Step[];

  protected lambda(node: Node): Lambda | undefined {
    if (node.type !== 'closure_expression' && node.type !== 'async_block') return undefined;
    const { context } = this;
    const outer = context.errorExit;
    context.errorExit = node.parent?.type === 'arguments' ? 'throw' : 'return';
    const body = this.lower(node.lastNamedChild, RETURNED);
    context.errorExit = outer;
    const parameters = parts(node.childForFieldName('parameters')).map(({ text }) => variable(text));
    return { ...this.asLambda(node, body, parameters), moved: movedInto(node) };
  }

  protected lowerOwn(node: Node, use: Use): Step[] | undefined {
    const field = (name: string): Node | null => node.childForFieldName(name);
    switch (node.type) {
      case 'call_expression':
        return this.callExpression(node, use);
      case 'struct_expression': {
        const values = parts(field('body')).flatMap((each) => each.lastNamedChild ?? []);
        return this.call(node, this.pathCallee(field('name')!.text), values, use);
      }
      case 'tuple_expression':
      case 'array_expression':
        // It is lowered as a call, so that a token which is stored in it is seen to escape.
        return this.call(node, { name: node.type }, parts(node), VALUE);
      case 'try_expression':
        return [...this.lower(node.firstNamedChild, use), this.errorCheck(node)];
      case 'await_expression':
        return [...this.lower(node.firstNamedChild, use), this.suspension(node.lastChild!)];
      case 'reference_expression':
        return this.lower(field('value'), use);
      case 'assignment_expression':
        return field('left')!.text === '_'
          ? this.lower(field('right'), DISCARDED)
          : this.assign(field('left')!.text, field('right'));
      case 'compound_assignment_expr':
        return this.update(node);
      case 'let_condition':
        return this.lower(field('value'));
      default:
        return undefined;
    }
  }

  protected errorExit(node: Node): Jump {
    return this.jump(node, this.context.errorExit);
  }

  private errorCheck(node: Node): Step {
    const operand = node.firstNamedChild!;
    const test = { condition: not(succeeded(operand)), span: this.span(operand) };
    return { kind: 'branch', test, then: [this.errorExit(node.lastChild!)], else: [] };
  }

  protected override evaluate(node: Node, use?: Use): [Step[], Expression] {
    const [steps, value] = super.evaluate(node, use);
    return [steps, value.lambda ? value : valueOf(node)];
  }

  private callExpression(node: Node, use: Use): Step[] {
    const args = parts(node.childForFieldName('arguments'));
    const method = methodCall(node);
    if (!method) return this.functionCall(node, args, use);
    if (objectOf(node) !== node) return [...this.lower(method.receiver, use), ...this.lowerAll(args)];

    const receiver = objectOf(method.receiver);
    const [closure] = args;
    // An iterator's `map` is lazy, so it is always followed by another call.
    const runsAtOnce =
      RUNS_IF_TRUE.test(method.name) && use.kind !== 'value' && closure?.type === 'closure_expression';
    if (runsAtOnce && closure.descendantsOfType(LEAVES_CLOSURE).length === 0) {
      const patterns = parts(closure.childForFieldName('parameters'));
      const then = (): Step[] => this.lower(closure.childForFieldName('body'), use);
      const bindings = patterns.map((pattern): [Node, Node] => [pattern, receiver]);
      return this.branch(receiver, this.withBindings(bindings, then), []);
    }
    return [...this.call(node, { name: method.name, receiver }, args, use), ...outputs(args)];
  }

  private functionCall(node: Node, args: Node[], use: Use): Step[] {
    const target = node.childForFieldName('function')!;
    if (target.type === 'parenthesized_expression') {
      const name = `(closure ${node.startIndex})`;
      return [...this.assign(name, parts(target)[0], {}), ...this.call(node, { name }, args, use)];
    }
    const [first] = args;
    if (first && first.type !== 'identifier' && HOLDS_ARGUMENT.test(target.text))
      return this.lower(first, use);
    const callee = this.pathCallee(target.text);
    if (first && callee.name === 'drop')
      return this.call(node, { name: 'delete', receiver: objectOf(first) }, [], use);
    // The declaration of the forgotten variable has accounted for this call already.
    if (first?.type === 'identifier' && callee.name === 'forget') return [];
    if (callee.name === 'guard' && callee.qualifier === 'scopeguard') callee.name = 'scope_guard';
    return [...this.call(node, callee, args, use), ...outputs(args)];
  }

  /** Splits a path into its name and its qualifier. `Type::new` goes by the name of its type. */
  protected pathCallee(source: string): Callee {
    const path = wordsIn(topLevel(source))
      .filter((name) => !/^(?:_?crate|super|self)$/.test(name))
      .map((name) => (name === 'Self' ? (this.context.routine.owner ?? name) : name));
    if (path.length > 1 && path.at(-1) === 'new') path.pop();
    // An empty qualifier says that this is no method of the caller's own type.
    return { name: path.pop() ?? '', qualifier: path.join('::') };
  }

  protected override test(node: Node): Test {
    return this.noted(super.test(node));
  }

  protected noted(test: Test): Test {
    for (const name of subjectsOf(test.condition).flatMap(variablesIn)) this.context.tested.add(name);
    return test;
  }

  protected override condition(node: Node): Condition {
    const field = (name: string): Node => node.childForFieldName(name)!;
    const { owner } = this.context.routine;
    if (node.type === 'let_condition') return matching(field('value'), field('pattern'), owner);
    if (node.type === 'let_chain') return allOf(parts(node).map((each) => this.condition(each)));
    if (node.type === 'macro_invocation' && field('macro').text === 'cfg')
      return configured(node.lastChild!.text.slice(1, -1));
    if (node.type === 'call_expression' && field('function').text === 'Some') return ALWAYS;
    if (node.type === 'binary_expression' && owner && field('right').text.startsWith('Self::')) {
      const variant = field('right').text.replace('Self', owner);
      return comparison(field('left').text, field('operator').type, variant) ?? super.condition(node);
    }
    const method = methodCall(node);
    switch (method?.name) {
      case 'is_ok':
        return succeeded(method.receiver);
      case 'is_err':
        return not(succeeded(method.receiver));
      case 'is_some':
      case 'is_none':
        return truthOf(`${plainText(objectOf(method.receiver).text)}.${method.name}()`);
      case 'then':
      case 'then_some':
      case 'map':
        return this.condition(method.receiver);
      default:
        return objectOf(node) === node ? super.condition(node) : this.condition(objectOf(node));
    }
  }
}

/** A `move` closure takes each outer variable that it uses. `let _ = x` is no use, and a pattern declares another. */
function movedInto(closure: Node): string[] | undefined {
  if (!closure.children.some(({ type }) => type === 'move')) return undefined;
  const seen = new Map<string, boolean>();
  for (const { text, parent, startIndex } of closure.descendantsOfType(['identifier'])) {
    const pattern = parent?.childForFieldName('pattern');
    const isDeclared =
      parent?.type === 'closure_parameters' ||
      (pattern?.startIndex === startIndex && parent?.childForFieldName('value')?.text !== text);
    if (pattern?.text !== '_' && !seen.has(text)) seen.set(text, !isDeclared);
  }
  return [...seen].flatMap(([name, isOuter]) => (isOuter ? [name] : []));
}

/** A descriptor struct is represented by its label. A value that control flow chooses is unknown. */
function valueOf(node: Node): Expression {
  if (node.type === 'reference_expression') return valueOf(node.lastNamedChild!);
  if (node.type === 'block' && node.lastNamedChild?.type === 'identifier')
    return valueOf(node.lastNamedChild);
  if (/^(?:if|match|loop)_expression$|^block$/.test(node.type)) return { text: '' };
  const fields = node.type === 'struct_expression' ? parts(node.childForFieldName('body')) : [];
  const label = fields.find((field) => /(?:label|name)$/.test(field.firstChild!.text));
  return expression(objectOf(label?.lastNamedChild ?? node).text);
}

/** A call may change the variables that it is lent. */
const outputs = (args: Node[]): Step[] =>
  args
    .filter(({ text }) => unicode(/^&mut \w+$/).test(text))
    .map(({ text }) => ({ kind: 'assign', variable: plainText(text) }));
