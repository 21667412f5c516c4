import { unicode } from '../../unicode';
import { comparison, not, truthOf } from '../expressions';
import { type Callee, Lowering, VALUE } from '../lowering';
import type { Node } from '../syntax-node';
import type { Condition, Expression, Step, Use } from '../zone-program';
import { IS_PATH, type Names } from './names';

/** What a routine's own text does not tell. */
export interface Surroundings {
  module: { name: string; defined: ReadonlySet<string> };
  names: Names;
  /** The class that `super()` means. */
  base?: string;
  /** The classes of a function's variables. Absent for top-level code, which has no local ones. */
  types?: Map<string, string>;
}

/** The keyword under which a zone's name is given, wherever it stands. */
const NAMING_KEYWORD = /^(?:message|msg)\s*=/;
const UNPACKING =
  /^(?:(?:pattern|expression)_list|(?:tuple|list|list_splat)(?:_pattern)?|as_pattern_target)$/;

/** The named children, less comments and backslashes. */
export const partsOf = (node: Node | null): Node[] =>
  node?.namedChildren.filter(({ type }) => type !== 'comment' && type !== 'line_continuation') ?? [];

/** The variables, attributes and elements that an assignment to `target` sets. */
export const targetsOf = (target: Node): Node[] =>
  UNPACKING.test(target.type) ? partsOf(target).flatMap(targetsOf) : [target];

/** Lowers Python's calls, conditions and assignments. */
export abstract class PythonExpressions extends Lowering {
  constructor(
    source: string,
    shift: number,
    protected readonly surroundings: Surroundings,
  ) {
    super(source, shift);
  }

  protected lowerOwn(node: Node, use: Use): Step[] | undefined {
    const field = (name: string): Node | null => node.childForFieldName(name);
    switch (node.type) {
      case 'call':
        return this.callExpression(node, use);
      case 'assignment':
        return field('right') ? this.bind(field('left')!, field('right')) : [];
      case 'named_expression':
        return this.bind(field('name')!, field('value'));
      case 'augmented_assignment':
        return [...this.lower(field('right')), ...this.bind(field('left')!)];
      case 'conditional_expression': {
        const [then, condition, otherwise] = partsOf(node);
        return condition && this.branch(condition, this.lower(then, use), this.lower(otherwise, use));
      }
      case 'boolean_operator':
        return this.shortCircuit(node, use);
      case 'list_comprehension':
      case 'set_comprehension':
      case 'dictionary_comprehension':
      case 'generator_expression': {
        const [element, ...clauses] = partsOf(node);
        const rounds: Step = { kind: 'loop', body: this.lower(element), advance: [], span: this.span(node) };
        return [...this.lowerAll(clauses), ...(rounds.body.length > 0 ? [rounds] : [])];
      }
      case 'await':
        return this.lowerAll(node.namedChildren, use);
      case 'string':
      case 'type':
      case 'import_statement':
      case 'import_from_statement':
        return [];
      default:
        return undefined;
    }
  }

  protected override condition(node: Node): Condition {
    const [first, second, third] = partsOf(node);
    if (node.type === 'true' || node.type === 'false')
      return { kind: 'constant', value: node.type === 'true' };
    if (!first) return truthOf(node.text);
    if (node.type === 'not_operator') return not(this.condition(first));
    if (node.type === 'parenthesized_expression' || node.type === 'named_expression')
      return this.condition(first);
    if (node.type === 'boolean_operator' && second) {
      const kind = node.childForFieldName('operator')?.type === 'and' ? 'and' : 'or';
      return { kind, left: this.condition(first), right: this.condition(second) };
    }
    if (node.type !== 'comparison_operator' || !second || third) return truthOf(node.text);
    const operator = node.childForFieldName('operators')?.type ?? '';
    const [left, right] = [operand(first), operand(second)];
    const positive = operator.endsWith('in')
      ? truthOf(`in(${left},${right})`)
      : (comparison(left, operator.startsWith('is') ? '==' : operator, right) ?? truthOf(node.text));
    return operator.includes('not') ? not(positive) : positive;
  }

  protected override evaluate(node: Node, use: Use = VALUE): [Step[], Expression] {
    const inner = node.type === 'keyword_argument' ? node.childForFieldName('value') : boundFunction(node);
    if (inner) return this.evaluate(inner, use);
    const [steps, value] = super.evaluate(node, use);
    if (node.type !== 'string') return [steps, { ...value, text: operand(node, value.text) }];
    return [steps, { ...value, literal: unicode(/^\w*("""|'''|.)([^]*)\1$/).exec(node.text)?.[2] }];
  }

  protected bind(target: Node, value?: Node | null): Step[] {
    const targets = targetsOf(target);
    if (targets.length === 1) return this.assign(targets[0]!.text, value);
    return [...this.lower(value), ...targets.flatMap(({ text }) => this.assign(text))];
  }

  private callExpression(node: Node, use: Use): Step[] {
    const target = node.childForFieldName('function')!;
    const list = node.childForFieldName('arguments');
    const written = list?.type === 'generator_expression' ? [list] : partsOf(list);
    const naming =
      written[0]?.type === 'keyword_argument' && written.find(({ text }) => NAMING_KEYWORD.test(text));
    const args = naming ? [naming, ...written.filter((arg) => arg !== naming)] : written;
    const callee = this.callee(target);
    if (!callee) return [...this.lower(target), ...this.lowerAll(args)];
    const steps = this.call(node, callee, args, use);
    return steps.map((step) => (step.kind === 'call' ? { ...step, mustBeEntered: true } : step));
  }

  private callee(target: Node): Callee | undefined {
    const { module, names, base } = this.surroundings;
    const path = IS_PATH.test(target.text) ? names.resolve(target.text) : undefined;
    if (path) {
      const [name = '', qualifier = ''] = path.split('.').reverse();
      return { name, qualifier };
    }
    if (target.type === 'identifier') {
      const name = target.text;
      if (module.defined.has(name)) return { name, qualifier: module.name };
      // With several `import *`, the name may come from any of those modules.
      return {
        name,
        qualifier: names.starred.length > 1 ? '' : (names.starred[0]?.split('.').at(-1) ?? 'builtins'),
      };
    }
    if (target.type !== 'attribute') return undefined;
    const [name, receiver] = [
      target.childForFieldName('attribute')!.text,
      target.childForFieldName('object')!,
    ];
    if (receiver.text === 'self' || receiver.text === 'cls') return { name };
    return receiver.text.startsWith('super(') ? { name, qualifier: base ?? 'super' } : { name, receiver };
  }
}

/** `True` and `False` are spelt as the other languages have them. */
const operand = (node: Node, text = node.text): string =>
  node.type === 'true' || node.type === 'false' ? node.type : text;

/** The `f` of `functools.partial(f, …)`. */
const boundFunction = (node: Node): Node | undefined =>
  node.type === 'call' && /^(?:functools\.)?partial$/.test(node.childForFieldName('function')!.text)
    ? partsOf(node.childForFieldName('arguments'))[0]
    : undefined;
