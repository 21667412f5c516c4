import { unicode, wordsIn } from '../../unicode';
import { plainText } from '../expressions';
import { DISCARDED, FOREVER } from '../lowering';
import type { Node } from '../syntax-node';
import type { Loop, Step, Switch, Test, Use } from '../zone-program';
import { bareType } from './declarations';
import { CSharpExpressions } from './lower-expressions';
import { matches } from './patterns';

const EXISTING_OBJECT = new Set(['identifier', 'member_access_expression']);

/** Lowers C# control flow, `using` and `#if` included. */
export class CSharpLowering extends CSharpExpressions {
  protected override lowerOwn(node: Node, use: Use): Step[] | undefined {
    const field = (name: string): Node | null => node.childForFieldName(name);
    switch (node.type) {
      case 'block':
        return this.block(this.statements(node.namedChildren));
      case 'arrow_expression_clause':
        return this.expressionBody(node);
      case 'local_function_statement':
        return this.localFunction(node);
      case 'local_declaration_statement':
        return unicode(/^(?:await\s+)?using\b/).test(node.text) ? this.usingDeclaration(node) : undefined;
      case 'using_statement':
        return this.usingStatement(node);
      case 'if_statement':
        return this.withErrors(node, () =>
          this.branch(
            field('condition')!,
            this.lower(field('consequence')),
            this.lower(field('alternative')),
          ),
        );
      case 'switch_statement':
        return this.withErrors(node, () => this.switchStatement(node));
      case 'switch_expression':
        return this.withErrors(node, () => this.switchExpression(node, use));
      case 'while_statement':
      case 'do_statement':
      case 'for_statement':
        return this.withErrors(node, () => [
          ...this.lowerAll(node.childrenForFieldName('initializer')),
          this.loop(node),
        ]);
      case 'foreach_statement':
        return this.withErrors(node, () => this.foreach(node));
      case 'try_statement':
        return this.withErrors(node, () => this.tryStatement(node));
      case 'return_statement':
        return this.withErrors(node, () => this.return(node, node.firstNamedChild));
      case 'yield_statement':
        return node.firstNamedChild
          ? [...this.lower(node.firstNamedChild), { kind: 'suspend', span: this.span(node) }]
          : [this.jump(node, 'return')];
      case 'throw_statement':
      case 'throw_expression':
        return [this.jump(node, 'throw')];
      case 'break_statement':
        return [this.jump(node, 'break')];
      case 'continue_statement':
        return [this.jump(node, 'continue')];
      case 'goto_statement':
        return [this.jump(node, 'goto', plainText(node.text.slice('goto'.length, -1)))];
      case 'labeled_statement':
        return [
          { kind: 'label', name: node.firstChild!.text },
          ...this.lowerAll(node.namedChildren.slice(1)),
        ];
      case 'preproc_if':
      case 'preproc_elif':
        return this.directive(node);
      default:
        return super.lowerOwn(node, use);
    }
  }

  /** A local function can be called above its definition. */
  private statements(nodes: Node[]): Step[] {
    const isFunction = ({ type }: Node): boolean => type === 'local_function_statement';
    return this.lowerAll([...nodes.filter(isFunction), ...nodes.filter((node) => !isFunction(node))]);
  }

  /** An error in the frame of a control statement leaves its meaning open. */
  private withErrors(node: Node, lower: () => Step[]): Step[] {
    const isBroken = node.hasError && node.children.some((child) => child.isError || child.isMissing);
    return isBroken ? [this.unparsed(node, true)] : lower();
  }

  private localFunction(node: Node): Step[] {
    const variable = node.childForFieldName('name')!.text;
    return [{ kind: 'assign', variable, declares: {}, value: { text: '', lambda: this.function(node) } }];
  }

  private expressionBody(node: Node): Step[] {
    const { owner, method } = this.body;
    const returnType = node.parent?.childForFieldName('type')?.text ?? method.returnType;
    const hasNoResult = returnType === 'void' || method.name === owner;
    return hasNoResult
      ? this.lowerAll(node.namedChildren, DISCARDED)
      : this.return(node, node.lastNamedChild);
  }

  private usingDeclaration(node: Node): Step[] {
    return node.namedChildren.flatMap((child) =>
      child.type === 'variable_declaration' ? this.declare(child, true) : this.lower(child),
    );
  }

  private usingStatement(node: Node): Step[] {
    return this.withErrors(node, () => {
      const resource = node.firstNamedChild!;
      const body = this.lower(node.childForFieldName('body'));
      if (resource.type === 'variable_declaration')
        return this.block([...this.declare(resource, true), ...body]);
      if (!EXISTING_OBJECT.has(resource.type))
        return this.block([...this.lower(resource, { kind: 'disposed' }), ...body]);
      const dispose = this.call(resource, { name: 'Dispose', receiver: resource }, [], DISCARDED);
      return [{ kind: 'try', body, handlers: [], finally: dispose }];
    });
  }

  private switchStatement(node: Node): Step[] {
    const subject = node.childForFieldName('value')!;
    const arms: Switch['arms'] = [];
    for (const section of node.childForFieldName('body')!.namedChildren) {
      if (section.type !== 'switch_section') return [this.unparsed(node, true)];
      const pattern = section.firstChild!.type === 'case' ? section.firstNamedChild : null;
      const label: Step = { kind: 'label', name: pattern ? plainText(`case${pattern.text}`) : 'default' };
      arms.push({
        test: pattern ? this.armTest(subject, pattern) : undefined,
        body: [label, ...this.statements(section.namedChildren)],
      });
    }
    return [...this.lower(subject), { kind: 'switch', arms, fallsThrough: true, span: this.span(node) }];
  }

  private switchExpression(node: Node, use: Use): Step[] {
    const [subject, ...cases] = node.namedChildren as [Node, ...Node[]];
    const arms = cases.map((arm) => ({
      test: /^_\s*=>/.test(arm.text) ? undefined : this.armTest(subject, arm.firstNamedChild ?? arm),
      body: this.lower(arm.lastNamedChild, use),
    }));
    return [...this.lower(subject), { kind: 'switch', arms, fallsThrough: false, span: this.span(node) }];
  }

  private armTest(subject: Node, pattern: Node): Test {
    const left = matches(subject.text, pattern);
    const next = pattern.nextNamedSibling;
    const guard = next?.type === 'when_clause' ? next.firstNamedChild : null;
    return {
      condition: guard ? { kind: 'and', left, right: this.condition(guard) } : left,
      span: this.span(pattern),
    };
  }

  private loop(node: Node): Loop {
    const condition = node.childForFieldName('condition');
    return {
      kind: 'loop',
      condition: condition ? this.condition(condition) : FOREVER,
      testsLast: node.type === 'do_statement',
      bound: node.type === 'for_statement' ? condition?.childForFieldName('right')?.text : undefined,
      body: [...this.lower(condition), ...this.lower(node.childForFieldName('body'))],
      advance: this.lowerAll(node.childrenForFieldName('update')),
      span: this.span(node),
    };
  }

  private foreach(node: Node): Step[] {
    const range = node.childForFieldName('right')!;
    const type = bareType(node.childForFieldName('type')?.text ?? '');
    const names = wordsIn(node.childForFieldName('left')?.text);
    const body = this.block([
      ...(node.firstChild!.type === 'await' ? [{ kind: 'suspend', span: this.span(range) } as const] : []),
      ...names.flatMap((name) => this.assign(name, undefined, { type })),
      ...this.lower(node.childForFieldName('body')),
    ]);
    const bound = plainText(range.text);
    return [...this.lower(range), { kind: 'loop', bound, body, advance: [], span: this.span(node) }];
  }

  private tryStatement(node: Node): Step[] {
    const clauses = (type: string): Node[] => node.namedChildren.filter((child) => child.type === type);
    return [
      {
        kind: 'try',
        body: this.lower(node.childForFieldName('body')),
        handlers: clauses('catch_clause').map((clause) => this.lower(clause.childForFieldName('body'))),
        finally: this.lowerAll(clauses('finally_clause')),
      },
    ];
  }

  private directive(node: Node): Step[] {
    const [subject, ...rest] = node.namedChildren as [Node, ...Node[]];
    const alternative = node.childForFieldName('alternative');
    const span = { start: this.span(node).start, end: this.span(subject).end };
    const test = { condition: this.condition(subject), span, directive: true };
    const then = this.statements(alternative ? rest.slice(0, -1) : rest);
    return [{ kind: 'branch', test, then, else: this.lower(alternative) }];
  }
}
