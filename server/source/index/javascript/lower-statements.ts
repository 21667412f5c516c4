import type { Node } from '../syntax-node';
import type { Loop, Step, Switch, Use } from '../zone-program';
import { JavaScriptExpressions } from './lower-expressions';
import { unwrap } from './syntax';

const LOOP = /^(?:for|for_in|while|do)_statement$/;
const HOISTED = /function_declaration$/;

/** Lowers JavaScript's control flow. */
export class JavaScriptLowering extends JavaScriptExpressions {
  protected override lowerOwn(node: Node, use: Use): Step[] | undefined {
    const field = (name: string): Node | null => node.childForFieldName(name);
    switch (node.type) {
      case 'program':
      case 'statement_block':
        return this.block(this.statements(node.namedChildren));
      case 'if_statement':
        return this.ifElse(node, unwrap(field('condition')!));
      case 'switch_statement':
        return [...this.lower(field('value')), this.switch(node)];
      case 'while_statement':
      case 'do_statement':
        return [this.loop(node)];
      case 'for_statement':
        return this.block([...this.lower(field('initializer')), this.loop(node)]);
      case 'for_in_statement':
        return this.collectionLoop(node, this.bind(field('left')!, null, {}), labelOf(node.parent));
      case 'return_statement':
        return this.return(
          node,
          node.namedChildren.find(({ isExtra }) => !isExtra),
        );
      case 'break_statement':
        return [this.break(node)];
      case 'labeled_statement':
        return [...this.lower(field('body')), { kind: 'label', name: endOf(node) }];
      default:
        return super.lowerOwn(node, use);
    }
  }

  /** A declared function can be called from anywhere in its block, and sees the variables of all of it. */
  protected statements(nodes: Node[]): Step[] {
    const isHoisted = (node: Node): boolean => HOISTED.test(node.type);
    return [
      ...nodes.filter(isHoisted).flatMap((node) => this.bind(node.childForFieldName('name')!, node, {})),
      ...this.lowerAll(nodes.filter((node) => !isHoisted(node))),
    ];
  }

  /** Any statement can have a label, and to break out of one that is no loop is to go to its end. */
  private break(node: Node): Step {
    const label = node.childForFieldName('label')?.text;
    let labelled = label === undefined ? null : node.parent;
    while (labelled && labelOf(labelled) !== label) labelled = labelled.parent;
    const isBlock = labelled && !LOOP.test(labelled.childForFieldName('body')?.type ?? '');
    return labelled && isBlock ? this.jump(node, 'goto', endOf(labelled)) : this.jump(node, 'break', label);
  }

  private switch(node: Node): Switch {
    const subject = unwrap(node.childForFieldName('value')!);
    const clauses = node.childForFieldName('body')?.namedChildren.filter(({ isExtra }) => !isExtra) ?? [];
    const arms = clauses.map((clause) => {
      const value = clause.childForFieldName('value');
      const body = this.statements(clause.childrenForFieldName('body'));
      if (!value) return { body };
      return { test: subject.type === 'true' ? this.test(value) : this.caseTest(subject, value), body };
    });
    return { kind: 'switch', arms, fallsThrough: true, span: this.span(node) };
  }

  protected override loop(node: Node): Loop {
    const condition = node.childForFieldName('condition');
    return {
      ...super.loop(node, condition?.type === 'empty_statement' ? null : condition),
      label: labelOf(node.parent),
    };
  }
}

const labelOf = (node: Node | null): string | undefined =>
  node?.type === 'labeled_statement' ? node.childForFieldName('label')?.text : undefined;

/** A function may use one label many times. */
const endOf = (labelled: Node): string => `${labelOf(labelled)} at ${labelled.startIndex}`;
