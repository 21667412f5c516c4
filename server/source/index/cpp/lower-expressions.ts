import { isWord, unicode, wordsIn } from '../../unicode';
import { topLevel } from '../brackets';
import { CFamilyLowering } from '../c-family';
import { expression, plainText } from '../expressions';
import { lineStart } from '../lines';
import { type Callee, DISCARDED } from '../lowering';
import type { Node } from '../syntax-node';
import { type Call, type Expression, type Lambda, RETURN_TYPE, type Step, type Use } from '../zone-program';
import { isMacroName, plainTypeName, castTypeOf, typeMadeBy, variable } from './declarations';
import { codeOf } from './lexicon';
import { SCOPE_EXIT_MACRO } from './rewrite';

const FACTORY = /^(?:std::)?[mM]ake_?(?:unique|shared|optional)\s*<(.*)>$/is;
/** Anything but arithmetic on names, numbers and members. Most operands have none, and so no steps to look for. */
const ACTIVE = unicode(
  /[^\w\s.:+\-*/%&|<>~!]|\+\+|--|&&|\|\||:(?<!::)(?!:)|\b(?:new|delete|throw|co_\w+|and|or)\b/,
);
const MOVED = unicode(/(?<=\b(?:move|MoveTemp)\(\s?)\w+(?=\s?\))/g);
/** `[list = cmd]` gives an outer variable another name. */
const ALIAS_CAPTURE = unicode(/\b(\w+)\s*=\s*\(?(?!\1\b)(\w+)\)?\s*(?=[,\]])/g);
const CLEANUP_ATTRIBUTE = unicode(/(?:\(\(|gnu::)(?:__)?cleanup(?:__)?\s*\((\w+)\)/);
/** These give a COM object another name, which is the last variable among their arguments. */
const QUERIES_INTERFACE = /^(?:QueryInterface|As|CopyTo)$/;
const OUTPUT = unicode(/(\w+)(?:\.\w+\(\))?[\s)]*$/);
const BUILT_IN_TYPES = new Set(['primitive_type', 'sized_type_specifier', 'placeholder_type_specifier']);

/** Lowers C++ calls, declarations and assignments. */
export abstract class CppExpressions extends CFamilyLowering {
  private readonly mayHaveCleanup = this.source.includes('cleanup');

  /** @param blockAt Lowers the Objective-C block at an offset of `source`. */
  constructor(
    source: string,
    shift: number,
    private readonly blockAt: (start: number) => Lambda | undefined,
  ) {
    super(source, shift);
  }

  protected lambda(node: Node): Lambda | undefined {
    if (this.wasWritten(node, '^') && node.type === 'identifier') return this.blockAt(this.span(node).start);
    if (node.type !== 'lambda_expression') return undefined;
    const list = node.childForFieldName('declarator')?.childForFieldName('parameters')?.namedChildren ?? [];
    const parameters = list.map(({ text }) => variable(text));
    const captures = node.childForFieldName('captures')?.text ?? '';
    const aliases = [...captures.matchAll(ALIAS_CAPTURE)].flatMap(([, name, value]): Step[] => [
      { kind: 'assign', variable: name!, declares: {} },
      { kind: 'assign', variable: name!, value: expression(value!) },
    ]);
    const body = [...aliases, ...this.lower(node.childForFieldName('body'))];
    return { ...this.asLambda(node, body, parameters), moved: captures.match(MOVED) ?? undefined };
  }

  protected override lowerOwn(node: Node, use: Use): Step[] | undefined {
    const field = (name: string): Node | null => node.childForFieldName(name);
    switch (node.type) {
      case 'call_expression':
        return this.callExpression(node, use);
      case 'parenthesized_expression':
        return this.send(node, use);
      case 'new_expression':
        return this.newExpression(node, use);
      case 'compound_literal_expression':
        return this.call(node, typeCallee(field('type')!.text), field('value')!.namedChildren, use);
      case 'initializer_list':
        return use.kind === 'returned' && node.namedChildCount > 0
          ? this.call(node, { name: RETURN_TYPE }, node.namedChildren, use)
          : undefined;
      case 'delete_expression':
        return this.call(node, deletion(node.lastNamedChild!), [], use);
      case 'field_initializer':
        return this.call(node, typeCallee(node.firstNamedChild!.text), node.lastNamedChild!.namedChildren, {
          kind: 'member',
        });
      case 'identifier':
      case 'qualified_identifier':
        // A name that stands as a statement is a macro, such as `TracyGpuCollect;`, or what a macro renames.
        return use.kind === 'discarded' ? this.call(node, typeCallee(node.text), [], use) : [];
      case 'declaration':
        return [
          ...this.lower(field('type')?.childForFieldName('body')),
          ...node.childrenForFieldName('declarator').flatMap((each) => this.declare(node, each)),
          ...this.cleanup(node),
        ];
      case 'comma_expression':
        return [
          ...this.lower(field('left'), DISCARDED).map((step) =>
            step.kind === 'call' ? { ...step, isBeforeComma: true } : step,
          ),
          ...this.lower(field('right'), use),
        ];
      case 'cast_expression':
        return field('value')?.type === 'identifier' ? [] : this.lower(field('value'), use);
      case 'co_await_expression':
      case 'co_yield_statement':
        return [...this.lowerAll(node.namedChildren), this.suspension(node)];
      case 'string_literal':
      case 'number_literal':
      case 'sizeof_expression':
        return [];
      default:
        return super.lowerOwn(node, use);
    }
  }

  protected override evaluate(node: Node, use?: Use): [Step[], Expression] {
    // The block that a macro is given may become the body of a lambda, as in `MFEM_FORALL(i, n, { … })`.
    if (node.type === 'compound_statement')
      return [[], { text: '', lambda: this.asLambda(node, this.lower(node)) }];
    const { start, end } = this.span(node);
    if (!ACTIVE.test(this.source.slice(start, end)) && !node.hasError) return [[], expression(node.text)];
    const [steps, value] = super.evaluate(node, use);
    // What `[queue commandBuffer]` stores is a new object, not another name for a member of `queue`.
    const isResult = use?.kind === 'stored' && !value.lambda && this.wasWritten(node, '[');
    return [steps, isResult ? { ...value, text: `${value.text}()` } : value];
  }

  /** A construct that takes a block, as a call that takes a lambda. */
  protected macroWithBlock(name: string, node: Node, body: Step[]): Call {
    const lambda = this.asLambda(node, body);
    const { span } = lambda;
    return { kind: 'call', name, args: [{ text: '', lambda }], text: name, use: DISCARDED, span, indent: 0 };
  }

  /** An Objective-C message, which `objective-c/sends.ts` has rewritten into `(receiver.selector, arguments…)`. */
  private send(node: Node | null, use: Use): Step[] | undefined {
    if (!node || !this.wasWritten(node, '[')) return undefined;
    const [first, ...args] = node.namedChildren.filter(({ type }) => type !== 'comment').flatMap(operands);
    // A cast of the receiver reads as a cast of the whole.
    let member: Node | null | undefined = first;
    while (member && member.type !== 'field_expression') member = member.lastNamedChild;
    if (!member) return [this.unparsed(node)];
    const selector = this.span(member.lastNamedChild!);
    const name = this.source.slice(selector.start - 1, selector.end).trim();
    const receiver = member.firstNamedChild!;
    return this.call(node, receiver.text === 'self' ? { name } : { name, receiver }, args, use);
  }

  private callExpression(node: Node, use: Use): Step[] {
    // `(Type)[a b]` reads as a call of `(Type)`.
    const list = node.childForFieldName('arguments');
    const castSend = this.send(list, use);
    if (castSend) return castSend;
    let target = node.childForFieldName('function')!;
    const args = list?.namedChildren ?? [];
    // `ENQUEUE_RENDER_COMMAND(Tag)(lambda)` is one call of the macro.
    if (target.type === 'call_expression') target = target.childForFieldName('function')!;
    const [only, ...more] = args;
    // `SCOPE_EXIT(End(list))` takes a statement.
    if (SCOPE_EXIT_MACRO.test(target.text) && only?.type === 'call_expression' && more.length === 0)
      return [this.macroWithBlock(target.text, node, this.lower(only, DISCARDED))];
    // `PFN_vkCmdEndDebugUtilsLabelEXT(pointer)` is a cast.
    if (target.text.startsWith('PFN_') && use.kind !== 'discarded') return this.lowerAll(args);
    const called = callee(target);
    // C calls a method of a COM object as `list->lpVtbl->Close(list)`.
    const steps = called.receiver?.text.endsWith('lpVtbl')
      ? this.call(node, { ...called, receiver: only }, more, use)
      : this.call(node, called, args, use);
    if (isMacroName(target.text))
      for (const step of steps)
        if (step.kind === 'call' && args.some((arg) => this.span(arg).end === step.span.end))
          step.mayBeStatement = true;
    for (const { text } of args)
      if (unicode(/^&\w+$/).test(text)) steps.push({ kind: 'assign', variable: plainText(text) });
    const queried = QUERIES_INTERFACE.test(called.name) && OUTPUT.exec(list!.text)?.[1];
    if (queried && called.receiver)
      steps.push({ kind: 'assign', variable: queried, value: expression(called.receiver.text) });
    return steps;
  }

  private newExpression(node: Node, use: Use): Step[] {
    const place = node.childForFieldName('placement')?.firstNamedChild?.text;
    const isPlaced = place !== undefined && use.kind === 'discarded';
    return this.call(
      node,
      { ...typeCallee(node.childForFieldName('type')!.text), manualLifetime: true },
      node.childForFieldName('arguments')?.namedChildren ?? [],
      isPlaced ? { kind: 'stored', variable: plainText(place) } : use,
    );
  }

  /** GCC's `cleanup` attribute, which has been blanked, as a call that is given the function. */
  private cleanup(declaration: Node): Step[] {
    if (!this.mayHaveCleanup) return [];
    const { start, end } = this.span(declaration);
    const statement = this.source.slice(lineStart(this.source, start), end);
    const name = CLEANUP_ATTRIBUTE.exec(statement)?.[1];
    return name ? [{ ...this.macroWithBlock('cleanup', declaration, []), args: [expression(name)] }] : [];
  }

  private declare(declaration: Node, declarator: Node): Step[] {
    const type = declaration.childForFieldName('type') ?? declarator;
    const value = declarator.childForFieldName('value') ?? declaration.childForFieldName('value');
    const name = unicode(/\w+/).exec(declarator.text.replace(unicode(/\bconst\b/), ''))?.[0] ?? '';
    const declares = {
      type: plainTypeName(type.text) ?? typeMadeBy(value?.text ?? ''),
      isPointer: declarator.text.startsWith('*'),
      isStatic: /^(?:static|thread_local)\s/.test(declaration.text),
    };
    // `Label label(cmd);` reads as the declaration of a function.
    const list = declarator.childForFieldName('parameters') ?? value;
    const isObject = !BUILT_IN_TYPES.has(type.type) && unicode(/^\w/).test(declarator.text);
    if (list && !list.type.endsWith('_list')) return this.assign(name, value, declares);
    if (!isObject)
      return this.assign(name, list?.namedChildCount === 1 ? list.firstNamedChild : list, declares);

    const construction = this.call(declaration, typeCallee(type.text), list?.namedChildren ?? [], {
      kind: 'stored',
      variable: name,
    });
    const contents = list ? [{ kind: 'assign', variable: name, value: expression(list.text) } as const] : [];
    return [...this.assign(name, undefined, declares), ...construction, ...contents];
  }
}

const operands = (node: Node): Node[] =>
  node.type === 'comma_expression' ? node.namedChildren.flatMap(operands) : [node];

function callee(target: Node): Callee {
  if (target.type !== 'field_expression') {
    const made = FACTORY.exec(target.text)?.[1];
    return typeCallee(made ?? target.text);
  }
  const member = target.childForFieldName('field')!.text;
  const receiver = target.childForFieldName('argument')!;
  const called = member.includes('~') ? deletion(receiver) : { name: typeCallee(member).name, receiver };
  return receiver.type === 'this' ? { name: called.name } : called;
}

/** An opaque handle is cast to its class to be deleted. */
const deletion = (receiver: Node): Callee => ({
  name: 'delete',
  receiver,
  qualifier: castTypeOf(receiver.text.replace(/^std::launder\(|^\((?=\()/, '')),
});

/** Splits `ns::Type<T>` into its name and its qualifier. */
function typeCallee(source: string): Callee {
  if (isWord(source)) return { name: source };
  const plain = source.startsWith('(') ? plainText(source) : topLevel(codeOf(source));
  const path = wordsIn(plain.replace(unicode(/\b(?:template|struct|const)\b/g), ''));
  const isQualified = path.length > 1 || source.startsWith('::');
  return { name: path.at(-1) ?? '', qualifier: isQualified ? path.slice(0, -1).join('::') : undefined };
}
