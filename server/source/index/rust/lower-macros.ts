import { expression } from '../expressions';
import { DISCARDED } from '../lowering';
import type { Node } from '../syntax-node';
import type { Call, Condition, Expression, Step, Use } from '../zone-program';
import { parts } from './conditions';
import { RustExpressions } from './lower-expressions';

export const HEAD = 'fn f()';

/** Lowers the uses of macros. The grammar leaves their arguments as tokens, so these are parsed again. */
export abstract class RustMacros extends RustExpressions {
  /** A lowering for another tree of the same routine. */
  protected abstract shifted(shift: number): RustMacros;

  protected override lowerOwn(node: Node, use: Use): Step[] | undefined {
    return node.type === 'macro_invocation' ? this.invocation(node, use) : super.lowerOwn(node, use);
  }

  protected override condition(node: Node): Condition {
    if (node.type !== 'macro_invocation' || node.childForFieldName('macro')!.text !== 'matches')
      return super.condition(node);
    const [, value, pattern] = /^.(.*?),(.*?),?\s*.$/s.exec(node.lastChild!.text) ?? [];
    const test = this.context.parse(`${HEAD}{if let ${pattern ?? ''}=(${value ?? ''}){}}`, (root) =>
      root.hasError ? undefined : this.condition(root.descendantsOfType('let_condition')[0]!),
    );
    return test ?? super.condition(node);
  }

  private invocation(node: Node, use: Use): Step[] {
    const callee = this.pathCallee(node.childForFieldName('macro')!.text);
    const tokens = node.lastChild!;
    if (callee.name === 'bail') return [this.errorExit(node)];
    const [call] = this.call(node, callee, [], use) as [Call];

    const asStatements = (): Step[] | undefined =>
      this.reparse(tokens, '{', '}', (lowering, block) => lowering.lower(block, DISCARDED));
    if (callee.name === 'defer')
      return [{ ...call, args: [{ text: '', lambda: this.asLambda(node, asStatements() ?? []) }] }];
    const steps = this.reparse(tokens, '{f(', ')}', (lowering, block): Step[] => {
      const args = parts(parts(block)[0]?.childForFieldName('arguments'));
      if (callee.name === 'ensure' && args[0]) return lowering.branch(args[0], [], [this.errorExit(node)]);
      const values = args.map((arg) => lowering.evaluate(arg));
      if (callee.name === 'wgpu_profiler' && values.length === 5) return profiled(call, values);
      return [...values.flatMap(([each]) => each), { ...call, args: values.map(([, value]) => value) }];
    });
    if (steps) return steps;
    // A macro with a syntax of its own.
    const args = tokens.text.slice(1, -1).split(',').map(expression);
    return [...(asStatements() ?? [this.unparsed(tokens, false)]), { ...call, args }];
  }

  /** Reads what is between the brackets of `tokens` as if other text stood for those, if it parses so. */
  private reparse(
    tokens: Node,
    before: string,
    after: string,
    read: (lowering: RustMacros, block: Node) => Step[],
  ): Step[] | undefined {
    const head = HEAD + before;
    const lowering = this.shifted(this.span(tokens).start + 1 - head.length);
    return this.context.parse(`${head}${tokens.text.slice(1, -1)}${after}`, (root) =>
      root.hasError ? undefined : read(lowering, root.firstNamedChild!.childForFieldName('body')!),
    );
  }
}

/** What wgpu-profiler's own macro expanded to, up to version 0.14. */
function profiled(macro: Call, values: [Step[], Expression][]): Step[] {
  const [label, receiver, recorder, device] = values.map(([, value]) => value) as [
    Expression,
    Expression,
    Expression,
    Expression,
  ];
  return [
    { ...macro, receiver, args: [label, recorder, device], use: DISCARDED },
    ...values.at(-1)![0],
    { ...macro, name: 'end_scope', receiver, args: [recorder], use: DISCARDED },
  ];
}
