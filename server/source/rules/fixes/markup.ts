import { chainOf, type Mark } from '../../solve/marks';
import type { RoutineFacts } from '../../solve/routine-facts';
import type { Routine, Span } from '../../index/zone-program';
import { unicode } from '../../unicode';
import type { Code, Statement } from './code';
import { CommandList } from './command-list';
import { effectByName, isInert, snakeCase } from './effects';
import { between, contains, covers } from './fix';
import { mask } from './mask';
import { callsIn, mentions, overlap, pathsIn, rootOf, writtenIn } from './phrases';
import { affixed, linesOf } from './rewrite';
import { meansTheSame } from './variables';

const NAMED_FOR_MARKUP =
  /(?:^|_)(?:mark(?:er)?|event|label|zone|debug_group|scoped?|range|sample|prof(?:ile|iler|iling)?|region|annotation)s?(?:_|$)/;
const BOOKKEEPING = /(?:^|_)(?:assert|check|verify|timestamp|query|push|pop|back|strlen)(?:_|$)/;

/** As in `VK_CALL(vkCmdEndDebugUtilsLabelEXT(list))`. */
const isMacroAround = (callee: string, { name, args }: { name: string; args: string[] }): boolean =>
  name === name.toUpperCase() && args.length === 1 && args[0]!.startsWith(`${callee}(`);

/** The begins and ends of one routine, as code that a fix may copy, move or remove. */
export class Markup {
  readonly callees: string[];

  constructor(
    readonly code: Code,
    readonly facts: RoutineFacts,
    private readonly routines: RoutineFacts[],
  ) {
    this.callees = facts.sites.flatMap(({ callee, span }) => [
      callee,
      callsIn(code.maskedAt(span))[0]?.name ?? callee,
    ]);
  }

  sitesIn(span: Span): Mark[] {
    return this.facts.sites.filter((site) => contains(span, site.span));
  }

  listOf(mark: Mark): CommandList {
    return new CommandList(this.code, mark, this.callees);
  }

  /**
   * Whether the call does nothing but begin or end its zone. One such as `endRenderPass` does more, so no fix may add
   * it to a path or remove it from one.
   */
  isOnlyMarkup(mark: Mark): boolean {
    return chainOf(mark).every((each) => this.hasMereCallees(each));
  }

  private hasMereCallees({ callee, through, guard, inferred }: Mark): boolean {
    // A command may take several statements to queue.
    if (inferred === 'command') return false;
    return through.every((inner) => {
      // A guard's destructor has the name of its constructor.
      const parts = this.routines.filter(
        ({ routine }) =>
          routine === inner.routine ||
          (guard && routine.kind === 'destructor' && routine.name === inner.routine.name),
      );
      const isNamed = NAMED_FOR_MARKUP.test(snakeCase(callee)) || guard;
      return (
        parts.length > 0 && parts.every((each) => each.isOnlyMarkup || (isNamed && this.onlyKeepsBooks(each)))
      );
    });
  }

  /** Whether its wrappers keep nothing between calls, such as a stack or a query, that two jobs would share. */
  isStateless(mark: Mark): boolean {
    return chainOf(mark)
      .slice(1)
      .every((inner) => {
        const facts = this.routines.find(({ routine }) => routine === inner.routine);
        const text = this.bodyOf(inner.routine);
        return (
          facts?.isOnlyMarkup &&
          !unicode(/\bstatic\b/).test(text) &&
          writtenIn(text).every((path) => facts.locals.has(rootOf(path)))
        );
      });
  }

  /** Like `isOnlyMarkup`, but the receiver and the arguments must have no side effects either. */
  isPure(mark: Mark): boolean {
    const { code } = this;
    const [first, ...others] = callsIn(code.maskedAt(mark.span));
    const call = [first, ...others].findLast((each) => each?.name === mark.callee) ?? first;
    const parts = [call?.receiver ?? '', ...(call?.args ?? [])];
    return (
      this.isOnlyMarkup(mark) &&
      parts.every((part) => isInert(code, part)) &&
      [first, ...others].every(
        (each) => each === call || each?.name === 'new' || (each && effectByName(each) === 'none'),
      )
    );
  }

  /** The statement that holds `mark` and does nothing else, so that it can be copied, moved or removed. */
  statementOf(mark: Mark): Statement | undefined {
    const { code } = this;
    if (mark.implicit || mark.isSideEffect || !this.isPure(mark)) return undefined;
    const statement = mark.role === 'begin' ? code.statementStoring(mark.span) : code.statement(mark.span);
    const block = this.unsafeBlockAround(mark.span.start);
    const isAlone =
      statement && block && code.statementsIn(block.start).every(({ start }) => start === statement.start);
    return isAlone ? code.statementFrom(code.previous(block.start) - 'unsafe'.length) : statement;
  }

  /** The lines that do at `at` what `end` does where it stands, for the zone of `begin`. */
  copyOf(end: Mark, begin: Mark, at: number): string[] | undefined {
    const { code } = this;
    const statement = this.statementOf(end);
    if (!statement) return undefined;
    const [text, opening] = [
      code.maskedAt(statement),
      code.maskedAt(code.statementStoring(begin.span) ?? begin.span),
    ];
    // An operand that the begin has not used may still be null or uninitialised here.
    const untried = pathsIn(text).filter((path) => !overlap([path], pathsIn(opening)));
    const passed = code.maskedAt(between(begin.span.end, Math.max(at, statement.start))).replace(text, '');
    const isUntried = mentions(passed, untried) || (opening.includes('?.') && !text.includes('?.'));
    if (isUntried || !meansTheSame(code, text, statement.start, at) || /^[(`]/.test(text)) return undefined;

    const lines = linesOf(code, statement);
    const needsSemicolon = code.language === 'rust' && !text.endsWith(';');
    const block = this.unsafeBlockAround(statement.start);
    const call = affixed('', lines, needsSemicolon ? ';' : '');
    return block && !covers(block, at) && !this.unsafeBlockAround(at)
      ? affixed('unsafe { ', call, ' }')
      : call;
  }

  private unsafeBlockAround(at: number): Span | undefined {
    return this.code.blocksAround(at).find(({ start }) => unicode(/\bunsafe$/).test(this.code.before(start)));
  }

  private bodyOf({ kind, text }: Routine): string {
    if (kind === 'macro') return mask(text.replaceAll('#', ' '), this.code.language);
    const masked = mask(text, this.code.language);
    return masked.slice(masked.indexOf('{'));
  }

  private onlyKeepsBooks({ routine, sites }: RoutineFacts): boolean {
    return callsIn(this.bodyOf(routine)).every(
      (call) =>
        call.name === routine.name ||
        sites.some(({ callee }) => callee === call.name || isMacroAround(callee, call)) ||
        effectByName(call) === 'none' ||
        [NAMED_FOR_MARKUP, BOOKKEEPING].some((words) => words.test(snakeCase(call.name))),
    );
  }
}
