import { unicode } from '../../unicode';
import { CFamilyLowering } from '../c-family';
import { plainText, truthOf } from '../expressions';
import { type Callee, DISCARDED, VALUE, withoutOuterBlocks } from '../lowering';
import type { Node } from '../syntax-node';
import type { Assignment, Condition, Expression, Lambda, Step, Use } from '../zone-program';
import type { Linkage } from './imports';
import { boundNames, declaredType, FUNCTIONS, lastName, parametersOf, unwrap } from './syntax';

/** What a routine's own text does not tell. */
export interface Surroundings {
  linkage: Linkage;
  /** The class that `super` means. */
  base?: string;
  /** Where the functions start that are routines of their own. */
  outlined?: ReadonlySet<number>;
}

/** As a qualifier, keeps a call from reaching the methods of the class that it stands in. */
const FREE = '';
const DISPOSED: Use = { kind: 'disposed' };

/** Lowers JavaScript's calls, declarations and assignments. */
export abstract class JavaScriptExpressions extends CFamilyLowering {
  constructor(
    source: string,
    shift: number,
    private readonly surroundings: Surroundings,
  ) {
    super(source, shift);
  }

  /** The steps of a function's body, which for an arrow may be just the value that it returns. */
  body(definition: Node): Step[] {
    const body = definition.childForFieldName('body');
    return body?.type === 'statement_block' ? this.lower(body) : this.lower(body, { kind: 'returned' });
  }

  protected isOutlined(node: Node | null): boolean {
    return (
      node !== null &&
      FUNCTIONS.has(unwrap(node).type) &&
      this.surroundings.outlined?.has(unwrap(node).startIndex) === true
    );
  }

  protected lambda(node: Node): Lambda | undefined {
    const definition = unwrap(node);
    if (!FUNCTIONS.has(definition.type)) return undefined;
    return this.asLambda(definition, this.body(definition), parametersOf(definition));
  }

  protected override lowerOwn(node: Node, use: Use): Step[] | undefined {
    const field = (name: string): Node | null => node.childForFieldName(name);
    switch (node.type) {
      case 'call_expression':
        return this.callExpression(node, use);
      case 'new_expression':
        return this.call(
          node,
          { name: this.original(lastName(field('constructor')!)), manualLifetime: use.kind !== 'disposed' },
          field('arguments')?.namedChildren ?? [],
          use,
        );
      case 'variable_declarator':
        return this.bind(field('name')!, field('value'), { type: declaredType(node) });
      case 'assignment_expression':
        return node.firstChild?.type === 'using'
          ? this.using(node)
          : this.bind(field('left')!, field('right'));
      case 'binary_expression':
        // `debug && pass.pushDebugGroup(name)` is a statement, whose call's result nobody reads.
        return /^(?:&&|\|\||\?\?)$/.test(field('operator')?.type ?? '')
          ? this.shortCircuit(node, use.kind === 'discarded' ? use : VALUE)
          : undefined;
      case 'sequence_expression':
        return [
          ...this.lowerAll(node.namedChildren.slice(0, -1), DISCARDED),
          ...this.lower(node.lastNamedChild, use),
        ];
      case 'await_expression':
        return [...this.lowerAll(node.namedChildren, use), this.suspension(node)];
      case 'yield_expression':
        return [...this.lowerAll(node.namedChildren), this.suspension(node)];
      case 'non_null_expression':
      case 'as_expression':
      case 'satisfies_expression':
        return this.lower(node.firstNamedChild, use);
      case 'string':
      case 'type_annotation':
      case 'import_statement':
      case 'interface_declaration':
      case 'type_alias_declaration':
        return [];
      default:
        return super.lowerOwn(node, use);
    }
  }

  protected override condition(node: Node): Condition {
    const inner = unwrap(node);
    return super.condition(inner.type === 'await_expression' ? (inner.lastNamedChild ?? inner) : inner);
  }

  protected override evaluate(node: Node, use: Use = VALUE): [Step[], Expression] {
    const [steps, value] = super.evaluate(unwrap(node), use);
    return [steps, node.type === 'string' ? { ...value, literal: node.text.slice(1, -1) } : value];
  }

  /** `if (pass.popDebugGroup) pass.popDebugGroup()` only tests whether the API exists, so the test is ignored. */
  protected override branch(condition: Node, then: Step[], otherwise: Step[]): Step[] {
    const tested = unicode(/^(?:typeof)?([\w$.]+?)(?:===?['"]function['"])?$/).exec(
      plainText(condition.text),
    )?.[1];
    const [only, ...rest] = withoutOuterBlocks(then);
    const callsIt = only?.kind === 'call' && only.receiver && `${only.receiver.text}.${only.name}` === tested;
    return callsIt && rest.length + otherwise.length === 0 ? then : super.branch(condition, then, otherwise);
  }

  protected bind(pattern: Node, value: Node | null, declares?: Assignment['declares']): Step[] {
    if (this.isOutlined(value)) return [];
    if (!pattern.type.endsWith('_pattern')) return this.assign(pattern.text, value, declares);
    return [
      ...this.lower(value),
      ...boundNames(pattern).flatMap((name) => this.assign(name, undefined, declares && {})),
    ];
  }

  private using(node: Node): Step[] {
    const value = unwrap(node.childForFieldName('right')!);
    const name = unicode(/^using\s+([\w$]+)/).exec(node.text)?.[1] ?? '';
    const declaration = this.assign(name, undefined, {});
    const disposer =
      value.type === 'object' &&
      value.namedChildren.find(({ text }) => /^(?:async\s*)?\[Symbol\./.test(text));
    if (!disposer) return [...declaration, ...this.lower(value, DISPOSED)];
    return this.call(node, { name: 'defer' }, [disposer.childForFieldName('value') ?? disposer], DISCARDED);
  }

  private callExpression(node: Node, use: Use): Step[] {
    const target = unwrap(node.childForFieldName('function')!);
    const list = node.childForFieldName('arguments');
    const args = list?.type === 'arguments' ? list.namedChildren : [];
    if (FUNCTIONS.has(target.type)) return this.callAtOnce(node, target, args, use);
    const callee = this.callee(target);
    if (!callee) return [...this.lower(target), ...this.lowerAll(args)];

    const call = this.call(node, callee, args, use);
    const { receiver } = callee;
    if (!receiver) return call;
    const test = { condition: truthOf(receiver.text), span: this.span(receiver) };
    if (target.childForFieldName('optional_chain')) return [{ kind: 'branch', test, then: call, else: [] }];
    // Where `pass?.begin()` did nothing, `pass.end()` is not reached either.
    const isOptionalElsewhere = this.source.includes(`${receiver.text}?.`) && !receiver.text.includes('?.');
    return isOptionalElsewhere
      ? [{ kind: 'branch', test, then: [], else: [this.jump(node, 'halt')] }, ...call]
      : call;
  }

  /** `(() => { … })()`, as the call of a local function. */
  private callAtOnce(node: Node, definition: Node, args: Node[], use: Use): Step[] {
    const name = `function${definition.startIndex}`;
    return [...this.assign(name, definition, {}), ...this.call(node, { name }, args, use)];
  }

  private callee(target: Node): Callee | undefined {
    const { linkage, base } = this.surroundings;
    if (target.type === 'identifier') return { name: this.original(target.text), qualifier: FREE };
    if (target.type === 'super') return base === undefined ? undefined : { name: base };
    if (target.type !== 'member_expression') return undefined;
    const name = lastName(target);
    const receiver = unwrap(target.childForFieldName('object')!);
    if (receiver.type === 'this') return { name };
    if (receiver.type === 'super') return { name, qualifier: base ?? 'super' };
    return linkage.modules.has(receiver.text) ? { name, qualifier: FREE } : { name, receiver };
  }

  private original(name: string): string {
    return this.surroundings.linkage.renamed.get(name) ?? name;
  }
}
