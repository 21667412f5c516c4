import { comparison, plainText } from '../expressions';
import { FOREVER } from '../lowering';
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
        return this.branch(
          unwrap(field('condition')!),
          this.lower(field('consequence')),
          this.lower(field('alternative')),
        );
      case 'switch_statement':
        return [...this.lower(field('value')), this.switch(node)];
      case 'while_statement':
        return [this.loop(node)];
      case 'do_statement':
        return [{ ...this.loop(node), testsLast: true }];
      case 'for_statement':
        return this.block([...this.lower(field('initializer')), this.loop(node)]);
      case 'for_in_statement':
        return this.collectionLoop(node);
      case 'try_statement':
        return this.tryStatement(node);
      case 'return_statement':
        return this.return(
          node,
          node.namedChildren.find(({ isExtra }) => !isExtra),
        );
      case 'throw_statement':
        return [this.jump(node, 'throw')];
      case 'break_statement':
        return [this.break(node)];
      case 'continue_statement':
        return [this.jump(node, 'continue', field('label')?.text)];
      case 'labeled_statement':
        return [...this.lower(field('body')), { kind: 'label', name: endOf(node) }];
      default:
        return super.lowerOwn(node, use);
    }
  }

  /** A declared function can be called from anywhere in its block, and sees the variables of all of it. */
  private statements(nodes: Node[]): Step[] {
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
      const condition =
        subject.type === 'true' ? this.condition(value) : comparison(subject.text, '===', value.text)!;
      return { test: { condition, span: this.span(value) }, body };
    });
    return { kind: 'switch', arms, fallsThrough: true, span: this.span(node) };
  }

  private loop(node: Node): Loop {
    const written = node.childForFieldName('condition');
    const condition = written?.type === 'empty_statement' ? null : written;
    return {
      kind: 'loop',
      condition: condition ? this.condition(condition) : FOREVER,
      bound: node.type === 'for_statement' ? condition?.childForFieldName('right')?.text : undefined,
      label: labelOf(node.parent),
      body: [...this.lower(condition), ...this.lower(node.childForFieldName('body'))],
      advance: this.lower(node.childForFieldName('increment')),
      span: this.span(node),
    };
  }

  private collectionLoop(node: Node): Step[] {
    const collection = node.childForFieldName('right')!;
    const body = this.block([
      ...this.bind(node.childForFieldName('left')!, null, {}),
      ...this.lower(node.childForFieldName('body')),
    ]);
    const [bound, label] = [plainText(collection.text), labelOf(node.parent)];
    return [
      ...this.lower(collection),
      { kind: 'loop', bound, label, body, advance: [], span: this.span(node) },
    ];
  }

  private tryStatement(node: Node): Step[] {
    const bodyOf = (clause: Node | null): Step[] => this.lower(clause?.childForFieldName('body'));
    const handler = node.childForFieldName('handler');
    const handlers = handler ? [bodyOf(handler)] : [];
    return [
      { kind: 'try', body: bodyOf(node), handlers, finally: bodyOf(node.childForFieldName('finalizer')) },
    ];
  }
}

const labelOf = (node: Node | null): string | undefined =>
  node?.type === 'labeled_statement' ? node.childForFieldName('label')?.text : undefined;

/** A function may use one label many times. */
const endOf = (labelled: Node): string => `${labelOf(labelled)} at ${labelled.startIndex}`;
