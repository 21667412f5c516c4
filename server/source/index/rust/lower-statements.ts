import { unicode } from '../../unicode';
import { expression, plainText, truthOf } from '../expressions';
import { DISCARDED, withoutOuterBlocks } from '../lowering';
import type { Node } from '../syntax-node';
import type { Loop, Step, Switch, Test, Use } from '../zone-program';
import { allOf, ALWAYS, bindingsOf, configured, isAlways, matching, objectOf, parts } from './conditions';
import { plainTypeName } from './declarations';
import { RETURNED } from './lower-expressions';
import { RustMacros } from './lower-macros';

/** The use of a function's last expression, which returns. Only its identity tells it from `RETURNED`. */
export const RESULT: Use = { kind: 'returned' };

/** Expressions whose value is that of one inside them. */
const PASSES_ON = /^(?:(?:unsafe_)?block|(?:if|match|return|loop)_expression|else_clause)$/;
const CHOOSES_BOOLEAN = unicode(/^(?:if|match)\b.*\b(?:true|false),?\s*\}$/s);
const MAKES_ITS_TYPE = unicode(/^(?:([\w:]+)::(?:new|default|(?:new|with|from)_\w+)\s*\(|([\w:]+)\s*\{)/);

/** Lowers Rust's blocks, bindings and control flow, all of which can have a value. */
export class RustLowering extends RustMacros {
  /** The variables that were tested before the innermost block began. */
  private testedOutside: ReadonlySet<string> = new Set();

  protected shifted(shift: number): RustLowering {
    return new RustLowering(this.context, shift);
  }

  override lower(node: Node | null | undefined, use?: Use): Step[] {
    if (node && use === RESULT && !PASSES_ON.test(node.type)) return this.return(node, node);
    return super.lower(node, use);
  }

  protected override lowerOwn(node: Node, use: Use): Step[] | undefined {
    const field = (name: string): Node | null => node.childForFieldName(name);
    switch (node.type) {
      case 'block':
        return this.blockExpression(node, use);
      case 'unsafe_block':
        return this.unsafeBlock(node.lastNamedChild!, use);
      case 'else_clause':
        return this.lower(node.lastNamedChild, use);
      case 'let_declaration':
        return this.let(node);
      case 'if_expression':
        return this.if(node, use);
      case 'match_expression':
        return [...this.lower(field('value')), this.match(node, field('value')!, use)];
      case 'loop_expression':
        return [this.loop(node, { condition: ALWAYS, body: this.lower(field('body'), DISCARDED) })];
      case 'while_expression': {
        const condition = field('condition')!;
        const body = this.withBindings(letsIn(condition), () => this.lower(field('body'), DISCARDED));
        return [
          this.loop(node, {
            condition: this.condition(condition),
            body: [...this.lower(condition), ...body],
          }),
        ];
      }
      case 'for_expression': {
        const range = field('value')!;
        const bound = plainText((range.type === 'range_expression' ? range.lastChild! : range).text);
        const body = this.withBindings([[field('pattern')!]], () => this.lower(field('body'), DISCARDED));
        return [...this.lower(range), this.loop(node, { bound, body })];
      }
      case 'break_expression':
        return [...this.lowerAll(parts(node)), this.jump(node, 'break', labelOf(node))];
      case 'continue_expression':
        return [this.jump(node, 'continue', labelOf(node))];
      case 'boolean_literal':
        // It may be the value of one arm, as in `let began = if on { begin(); true } else { false }`.
        return use.kind === 'stored' && /block|arm/.test(node.parent!.type)
          ? [
              {
                kind: 'assign',
                variable: use.variable,
                value: expression(node.text),
                truth: truthOf(node.text),
              },
            ]
          : [];
      case 'return_expression':
        return this.return(node, parts(node)[0]);
      default:
        // Items inside a function are outlined on their own.
        return /_item$|^macro_definition$/.test(node.type) ? [] : super.lowerOwn(node, use);
    }
  }

  protected override return(node: Node, value: Node | null | undefined): Step[] {
    if (value && /^Err\s*\(/.test(value.text)) return [...this.lower(value), this.errorExit(node)];
    const held = value && unicode(/^(?:Some|Ok)\((\w+)\)$/).exec(value.text)?.[1];
    // `Some(0)` is no failure, but `Some(guard)` gives the guard away.
    const text = held && unicode(/^[a-z_]/).test(held) ? held : value && plainText(value.text);
    return [...this.lower(value, RETURNED), { ...this.jump(node, 'return'), value: text ?? undefined }];
  }

  private blockExpression(node: Node, use: Use): Step[] {
    const body = this.block(this.scope(() => this.statements(node, use)));
    if (labelOf(node) === undefined) return body;
    return [this.loop(node, { condition: { kind: 'constant', value: false }, testsLast: true, body })];
  }

  /** A block without a `let` owns nothing, so its calls are treated as part of the enclosing block. */
  private unsafeBlock(block: Node, use: Use): Step[] {
    const declares = parts(block).some(({ type }) => type === 'let_declaration');
    return declares ? this.lower(block, use) : this.statements(block, use);
  }

  statements(block: Node, use: Use): Step[] {
    const nodes = block.namedChildren.filter(({ isExtra, isError }) => isError || !isExtra);
    return nodes.flatMap((node, index) => {
      const isTail = index === nodes.length - 1 && node.lastChild?.type !== ';';
      const steps = isTail
        ? this.lower(node.type === 'expression_statement' ? node.firstNamedChild : node, use)
        : this.lower(node, DISCARDED);
      const attributes: Node[] = [];
      for (let at = index - 1; nodes[at]?.type === 'attribute_item'; at--) attributes.push(nodes[at]!);
      const test = steps.length > 0 && this.directive(attributes);
      return test ? [{ kind: 'branch', test, then: steps, else: [] }] : steps;
    });
  }

  private directive(attributes: Node[]): Test | undefined {
    const tests = attributes.flatMap((attribute) => {
      const predicate = /^#\[\s*cfg\s*\((.*)\)\s*\]$/s.exec(attribute.text)?.[1];
      return predicate
        ? [{ condition: configured(predicate), span: this.span(attribute.firstNamedChild!) }]
        : [];
    });
    const [first] = tests;
    return first && { ...first, condition: allOf(tests.map(({ condition }) => condition)), directive: true };
  }

  private if(node: Node, use: Use): Step[] {
    const field = (name: string): Node | null => node.childForFieldName(name);
    const condition = field('condition')!;
    const name = unicode(/^(?:mut )?([a-z_]\w+)$/).exec(
      condition.childForFieldName('pattern')?.text ?? '',
    )?.[1];
    // `if let pass = begin() { … }` is a way to write a block with a variable.
    if (name && !/^(?:true|false)$/.test(name) && !field('alternative'))
      return this.scope(() =>
        this.block([
          ...this.declare(condition, name, condition.childForFieldName('value')),
          ...this.statements(field('consequence')!, use),
        ]),
      );
    const test = this.test(condition);
    const then = this.withBindings(letsIn(condition), () => this.lower(field('consequence'), use));
    const otherwise = this.lower(field('alternative'), use);
    return [...this.lower(condition), { kind: 'branch', test, then, else: otherwise }];
  }

  private match(node: Node, value: Node, use: Use): Switch {
    const arms = parts(node.childForFieldName('body')).flatMap((arm): Switch['arms'] => {
      const head = arm.childForFieldName('pattern');
      if (!head) return [];
      const [pattern, guard] = [head.firstChild!, head.childForFieldName('condition')];
      const condition = allOf([
        this.directive(parts(arm))?.condition ?? ALWAYS,
        matching(value, pattern, this.context.routine.owner),
        guard ? this.condition(guard) : ALWAYS,
      ]);
      const test = isAlways(condition) ? undefined : this.noted({ condition, span: this.span(head) });
      const body = this.withBindings([[pattern, value]], () =>
        this.lower(arm.childForFieldName('value'), use),
      );
      return [{ test, body }];
    });
    // The compiler has made sure that some arm matches.
    if (arms.every(({ test }) => test)) arms.push({ body: [this.jump(node, 'halt')] });
    return { kind: 'switch', arms, fallsThrough: false, span: this.span(node) };
  }

  private loop(node: Node, details: Pick<Loop, 'condition' | 'testsLast' | 'bound' | 'body'>): Loop {
    return { kind: 'loop', ...details, label: labelOf(node), advance: [], span: this.span(node) };
  }

  private let(node: Node): Step[] {
    const pattern = node.childForFieldName('pattern')!;
    const value = node.childForFieldName('value');
    // `_` binds nothing, so the value dies at once.
    if (pattern.text === '_') return this.lower(value, DISCARDED);
    if (pattern.type === 'identifier') return this.declare(node, pattern.text, value);

    const alternative = node.childForFieldName('alternative');
    if (!value || !alternative) return [...this.lower(value), ...this.bind(pattern, value ?? undefined)];
    const span = { start: this.span(node).start, end: this.span(value).end };
    const test = this.noted({ condition: matching(value, pattern, this.context.routine.owner), span });
    const otherwise = [...this.lower(alternative, DISCARDED), this.jump(alternative, 'halt')];
    return [
      ...this.lower(value),
      { kind: 'branch', test, then: [], else: otherwise },
      ...this.bind(pattern, value),
    ];
  }

  private declare(node: Node, name: string, value: Node | null): Step[] {
    const isSameObject = value !== null && plainText(objectOf(value).text) === name;
    if (isSameObject || this.testedOutside.has(name) || this.borrowsAgain(node, name))
      return this.lower(value);
    const made = MAKES_ITS_TYPE.exec(
      value?.type === 'call_expression' || value?.type === 'struct_expression' ? value.text : '',
    );
    const type = node.childForFieldName('type')?.text ?? made?.[1] ?? made?.[2] ?? '';
    const steps = this.assign(name, value, { type: plainTypeName(type, this.context.routine.owner) });
    // Each arm has assigned its own value.
    if (value && CHOOSES_BOOLEAN.test(value.text)) steps.pop();
    if (!this.source.includes(`forget(${name})`, this.span(node).end)) return steps;
    return steps.map((step) => (step.kind === 'call' ? { ...step, manualLifetime: true } : step));
  }

  /** Whether a tested variable is declared again as the same borrow, as is done after a mutable use of its owner. */
  private borrowsAgain(node: Node, name: string): boolean {
    const owner = this.context.tested.has(name) && unicode(/= &(?:mut )?(\w+)[\w.]*;$/).exec(node.text)?.[1];
    const before = this.source.slice(0, this.span(node).start);
    const first = owner ? before.lastIndexOf(node.text) : -1;
    const changes = unicode(String.raw`\b(?:${name}|${owner || name})[\w.]* =[^=]`);
    return first >= 0 && !changes.test(before.slice(first + node.text.length));
  }

  protected withBindings(bindings: [pattern: Node, value?: Node][], lower: () => Step[]): Step[] {
    return this.scope(() => {
      const declarations = bindings.flatMap(([pattern, value]) => this.bind(pattern, value));
      const body = lower();
      if (declarations.length === 0 || body.length === 0) return body;
      return this.block([...declarations, ...withoutOuterBlocks(body)]);
    });
  }

  /** Declares the variables of a pattern. That of `Some(x)` is another name for what was matched. */
  private bind(pattern: Node, value?: Node): Step[] {
    const object = value && expression(objectOf(value).text);
    const isAlias = unicode(/^(?:Some\([\w ]+\)|\w+)$/).test(pattern.text);
    return bindingsOf(pattern)
      .filter((name) => !this.testedOutside.has(name) && name !== object?.text)
      .map((variable) => ({ kind: 'assign', variable, declares: {}, value: isAlias ? object : undefined }));
  }

  /**
   * Variables go by name, so one that shadows a tested variable of an outer scope is left undeclared:
   * declaring it would wipe out what the paths know of the outer one.
   */
  private scope(lower: () => Step[]): Step[] {
    const { context, testedOutside } = this;
    const { tested } = context;
    [this.testedOutside, context.tested] = [tested, new Set(tested)];
    const steps = lower();
    [this.testedOutside, context.tested] = [testedOutside, tested];
    return steps;
  }
}

const labelOf = ({ firstNamedChild }: Node): string | undefined =>
  firstNamedChild?.type === 'label' ? firstNamedChild.text : undefined;

/** The patterns of `if let`, alone or in a chain, each with its value. */
const letsIn = (condition: Node): [Node, Node][] =>
  (condition.type === 'let_chain' ? parts(condition) : [condition])
    .filter(({ type }) => type === 'let_condition')
    .map((each) => [each.childForFieldName('pattern')!, each.childForFieldName('value')!]);
