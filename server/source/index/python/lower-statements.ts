import { unicode } from '../../unicode';
import { comparison, plainText, truthOf } from '../expressions';
import { VALUE } from '../lowering';
import type { Node } from '../syntax-node';
import type { Condition, Lambda, Loop, Parameter, Step, Switch, Use } from '../zone-program';
import { partsOf, PythonExpressions, targetsOf } from './lower-expressions';

const ENTERED: Use = { kind: 'disposed' };
const BINDINGS = [
  'assignment',
  'for_statement',
  'named_expression',
  'as_pattern_target',
  'function_definition',
];
const EXPECTS_ERROR = unicode(/^(?:\w+\.)*(?:raises|assertRaises\w*)\(/);
const LITERAL_PATTERN = unicode(/^(?:-?\d\w*|"[^"]*"|'[^']*'|\w+(?:\.\w+)+|None)$/);
const CATCHES_ALL = unicode(/^(?!None$|True$|False$)[A-Za-z_]\w*$/);

/** Lowers Python's definitions and control flow. */
export class PythonLowering extends PythonExpressions {
  /** Where a `break` goes instead, while the innermost loop has an `else` to skip. */
  private breakLabel?: string;

  /** The steps of a function. A decorator that is a guard holds its zone around each call. */
  body(definition: Node): Step[] {
    const body = this.lower(definition.childForFieldName('body'));
    const decorators = partsOf(definition.parent).filter(({ type }) => type === 'decorator');
    return [...this.localsOf(definition), ...this.entering(decorators.flatMap(partsOf), body)];
  }

  protected lambda(node: Node): Lambda | undefined {
    if (node.type !== 'lambda') return undefined;
    return this.asLambda(
      node,
      this.lower(node.childForFieldName('body'), { kind: 'returned' }),
      parametersOf(node),
    );
  }

  protected override lowerOwn(node: Node, use: Use): Step[] | undefined {
    const field = (name: string): Node | null => node.childForFieldName(name);
    switch (node.type) {
      case 'decorated_definition':
        return this.lower(field('definition'));
      case 'function_definition': {
        const lambda = this.asLambda(node, this.body(node), parametersOf(node));
        return [{ kind: 'assign', variable: field('name')!.text, value: { text: '', lambda } }];
      }
      case 'if_statement':
        return this.ifChain([node, ...node.childrenForFieldName('alternative')]);
      case 'for_statement':
      case 'while_statement':
        return this.loop(node);
      case 'try_statement':
        return this.tryStatement(node);
      case 'with_statement': {
        const items = partsOf(partsOf(node)[0] ?? null).flatMap(partsOf);
        const body = this.lower(field('body'));
        const mustRaise = items.some(({ text }) => EXPECTS_ERROR.test(text));
        return this.entering(items, mustRaise ? body.map(withResultUsed) : body);
      }
      case 'match_statement':
        return [...this.lower(field('subject')), this.match(node)];
      case 'return_statement':
        return this.return(node, partsOf(node)[0]);
      case 'raise_statement':
        return [this.jump(node, 'throw')];
      case 'assert_statement':
        return /^(?:False|0)$/.test(partsOf(node)[0]?.text ?? '') ? [this.jump(node, 'halt')] : undefined;
      case 'break_statement':
        return [this.jump(node, this.breakLabel ? 'goto' : 'break', this.breakLabel)];
      case 'continue_statement':
        return [this.jump(node, 'continue')];
      default:
        return super.lowerOwn(node, use);
    }
  }

  /** A variable belongs to the whole function that assigns it, in whatever block. */
  private localsOf(definition: Node): Step[] {
    const body = definition.childForFieldName('body');
    const shared = body?.descendantsOfType(['global_statement', 'nonlocal_statement']) ?? [];
    const nested = body?.descendantsOfType('function_definition') ?? [];
    const isOwn = ({ startIndex }: Node): boolean =>
      !nested.some((inner) => inner.startIndex < startIndex && startIndex < inner.endIndex);
    const names = new Set(
      (body?.descendantsOfType(BINDINGS) ?? [])
        .filter(isOwn)
        .flatMap((node) =>
          targetsOf(node.childForFieldName('left') ?? node.childForFieldName('name') ?? node),
        )
        .flatMap(({ type, text }) => (type === 'identifier' ? text : [])),
    );
    for (const { text } of shared.filter(isOwn).flatMap(partsOf)) names.delete(text);
    for (const { name } of parametersOf(definition)) names.delete(name);
    return [...names].flatMap((name) =>
      this.assign(name, null, { type: this.surroundings.types?.get(name) }),
    );
  }

  /** Runs `body` inside the context managers that `items` make. */
  private entering(items: Node[], body: Step[]): Step[] {
    if (items.length === 0) return body;
    const entries = items.flatMap((item) => {
      const [value, target] = item.type === 'as_pattern' ? partsOf(item) : [item];
      return [...this.lower(value, ENTERED), ...(target ? this.bind(target) : [])];
    });
    // The inner block stays even if it is empty: a guard with nothing after it would pass for a mistake.
    return this.block([...entries, { kind: 'block', body }]);
  }

  private ifChain(clauses: Node[]): Step[] {
    return clauses.reduceRight((otherwise: Step[], clause) => {
      const condition = clause.childForFieldName('condition');
      if (!condition) return this.lower(clause);
      return this.branch(condition, this.lower(clause.childForFieldName('consequence')), otherwise);
    }, []);
  }

  private loop(node: Node): Step[] {
    const field = (name: string): Node | null => node.childForFieldName(name);
    const [condition, collection, otherwise] = [field('condition'), field('right'), field('alternative')];
    const outer = this.breakLabel;
    const label = (this.breakLabel = otherwise ? `the end of the loop at ${node.startIndex}` : undefined);
    const body = this.lower(field('body'));
    this.breakLabel = outer;
    const loop: Loop = {
      kind: 'loop',
      condition: condition ? this.condition(condition) : undefined,
      bound: collection ? plainText(collection.text) : undefined,
      body: [...(collection ? this.bind(field('left')!) : this.lower(condition)), ...body],
      advance: [],
      span: this.span(node),
    };
    const after: Step[] = label ? [...this.lower(otherwise), { kind: 'label', name: label }] : [];
    return [...this.lower(collection), loop, ...after];
  }

  private tryStatement(node: Node): Step[] {
    const clauses = (type: RegExp): Node[] => partsOf(node).filter((clause) => type.test(clause.type));
    const bodyOf = (clause?: Node): Step[] => this.lower(clause && partsOf(clause).at(-1));
    const body = this.lower(node.childForFieldName('body'));
    const handlers = clauses(/^except/).map(bodyOf);
    const always = bodyOf(clauses(/^finally/)[0]);
    const [otherwise] = clauses(/^else/);
    if (!otherwise) return [{ kind: 'try', body, handlers, finally: always }];

    // The handlers neither catch what the `else` raises nor run on into it.
    const variable = `raised${node.startIndex}`;
    const raised = (value: boolean): Step => ({
      kind: 'assign',
      variable,
      value: { text: String(value) },
      truth: { kind: 'constant', value },
    });
    const test = { condition: truthOf(variable), span: this.span(clauses(/^except/)[0]?.firstChild ?? node) };
    const whole: Step[] = [
      { kind: 'assign', variable, declares: {} },
      raised(false),
      { kind: 'try', body, handlers: handlers.map((steps) => [raised(true), ...steps]), finally: [] },
      { kind: 'branch', test, then: [], else: bodyOf(otherwise) },
    ];
    return [{ kind: 'try', body: whole, handlers: [], finally: always }];
  }

  private match(node: Node): Switch {
    const subject = node.childForFieldName('subject')?.text ?? '';
    const cases = partsOf(node.childForFieldName('body')).filter(({ type }) => type === 'case_clause');
    const arms = cases.map((clause) => {
      const body = this.lower(clause.childForFieldName('consequence'));
      const patterns = partsOf(clause).filter(({ type }) => type === 'case_pattern');
      const pattern = patterns.map(({ text }) => text).join();
      const [guard] = partsOf(clause.childForFieldName('guard'));
      if (CATCHES_ALL.test(pattern)) return { test: guard && this.test(guard), body };
      const matches = LITERAL_PATTERN.test(pattern)
        ? comparison(subject, '==', pattern)!
        : truthOf(`case(${subject},${pattern})`);
      const condition: Condition = guard
        ? { kind: 'and', left: matches, right: this.condition(guard) }
        : matches;
      return { test: { condition, span: this.span(patterns[0] ?? clause) }, body };
    });
    return { kind: 'switch', arms, fallsThrough: false, span: this.span(node) };
  }
}

/** A guard that a test expects to raise is not reported as discarded. */
const withResultUsed = (step: Step): Step => (step.kind === 'call' ? { ...step, use: VALUE } : step);

const parametersOf = (definition: Node): Parameter[] =>
  partsOf(definition.childForFieldName('parameters'))
    .flatMap(({ text }) => /^\**([^\s:=*/]+)/.exec(text)?.[1] ?? [])
    .map((name) => ({ name }));
