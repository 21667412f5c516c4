/** Where on the way to an exit an end can go. */

import type { Mark } from '../../solve/marks';
import type { Span } from '../../index/zone-program';
import { unicode } from '../../unicode';
import type { Code, Statement } from './code';
import type { CommandList } from './command-list';
import { between, covers } from './fix';
import { isHeldAt } from './holders';
import type { Markup } from './markup';
import { mentions, pathsIn, writtenIn } from './phrases';
import { codeBetween, meansTheSame } from './variables';

const JUMP = /^(?:(?:co_)?return|throw|break|continue|goto)$/;

/** The statements that run if and only if `exit` does, with itself as the last. */
export function runUpTo(code: Code, exit: Statement, begins: Mark[]): Statement[] {
  if (exit.head) return [exit];
  const earlier = code.statementsBeside(exit.start).filter(({ end }) => end <= exit.start);
  const last = earlier.findLastIndex(
    (each) =>
      code.isLabel(each) ||
      code.hasDirective(between(each.start, exit.start)) ||
      begins.some(({ span }) => span.end > each.start) ||
      unicode(/\b(?:(?:co_)?return|throw|break|continue|goto)\b|\?\s*[;.)]/).test(code.maskedAt(each)) ||
      !code.statementFrom(each.start),
  );
  return [...earlier.slice(last + 1), exit];
}

/**
 * Whether the list, which is recording at `begin` and at `end`, is also recording at `at`. An unknown call that also
 * precedes the end has left it so. One that runs only on the way to `at` may not have.
 */
export function reaches(code: Code, list: CommandList, begin: Mark, end: Mark, at: number): boolean {
  const from = begin.span.end;
  const blocks = code
    .blocksAround(at)
    .filter((block) => !covers(block, from) && !covers(block, end.span.start));
  const branch = blocks.findLast((block) => code.endsWith(block, JUMP));
  const apart = branch ? codeBetween(code, branch.start + 1, at).split(/[;{}]/) : [];
  // A handler may run before the begin, or after the end.
  const isInHandler = blocks.some(({ start }) => unicode(/\bcatch\b[^{};]*$/).test(code.before(start)));
  const isTryInZone = end.span.start > at && covers(code.blocksAround(from)[0] ?? code.body, at);
  return (
    from <= at &&
    (!isInHandler || isTryInZone) &&
    meansTheSame(code, list.operands.join(), from, at) &&
    !list.isLostIn(codeBetween(code, from, at)) &&
    !(list.mayBeOwned && decidingCode(code, list, from, at).some((text) => list.isUncertainIn(text))) &&
    apart.every((text) => !list.effectsIn(text).includes('finishes') && !list.isUncertainIn(text))
  );
}

/** The conditions around `at`, and the statements since `from` that have to do with them. */
function decidingCode(code: Code, list: CommandList, from: number, at: number): string[] {
  const way = code
    .blocksAround(at)
    .flatMap(({ start }) => code.statementsIn(start))
    .filter(({ start }) => from <= start && start < at);
  const heads = way
    .filter((each) => covers(each, at))
    .map(({ start }) => code.maskedAt(between(start, Math.min(at, code.bodyOf(start)?.start ?? start))));
  const tested = pathsIn(heads.join(';')).filter((path) => !list.names.includes(path));
  return [
    ...heads,
    ...way
      .filter(({ end }) => end <= at)
      .map((each) => code.maskedAt(each))
      .filter((text) => mentions(text, tested)),
  ];
}

/** The places in a run of statements at which an end may stand, each given as the number of statements before it. */
export interface Places {
  earliest: number;
  best: number;
}

/**
 * The end comes after the zones and passes inside its own, and after the work that is recorded into its list. It
 * passes nothing else that is not known to be harmless, since any call may submit or free the list.
 */
export function placesIn(markup: Markup, run: Span[], begin: Mark, end: Mark): Places | undefined {
  const { code, facts } = markup;
  const list = markup.listOf(end);
  if (!reaches(code, list, begin, end, run[0]!.start)) return undefined;
  const texts = run.map((statement) => code.maskedAt(statement));
  const effects = texts.map((text) => list.effectsIn(text));
  const isHeld = (place: number): boolean => isHeldAt(code, begin, end, run[place]?.start ?? run.at(-1)!.end);
  const pairs = facts.verdicts.flatMap((verdict) => verdict.pairs);
  const endsIn = (statement: Span, isWanted: (begin: Mark) => boolean): boolean =>
    markup
      .sitesIn(statement)
      .some((site) => pairs.some((pair) => pair.end === site && !site.guard && isWanted(pair.begin)));

  const afterInnerZones = run.findLastIndex((each) => endsIn(each, ({ order }) => order > begin.order)) + 1;
  const earliest = run.findIndex((_, place) => place >= afterInnerZones && !isHeld(place));
  // If the program records into the list here, the statements before have left it usable.
  const lastRecording = texts.findLastIndex((text) => list.isRecordedIntoIn(text));
  const limit = run.findIndex(
    (statement, place) =>
      list.isLostIn(texts[place]!) ||
      (place >= earliest && effects[place]!.includes('finishes')) ||
      (place >= lastRecording && list.isUncertainIn(texts[place]!)) ||
      markup.sitesIn(statement).some(({ guard }) => guard) ||
      endsIn(statement, ({ order }) => order < begin.order),
  );
  const latest = limit < 0 ? run.length : limit;
  if (earliest < 0 || latest < earliest) return undefined;

  // With no list to tell by, any call in the value of `return solve();` may be the work that the zone is for.
  const records = (place: number): boolean =>
    effects[place]!.includes('records') ||
    (list.operands.length === 0 && texts[place]!.startsWith('return') && effects[place]!.includes('unknown'));
  let best = Math.max(earliest, run.findLastIndex((_, place) => place < latest && records(place)) + 1);
  const isHarmless = (place: number): boolean =>
    list.operands.length === 0 ||
    (!effects[place]!.includes('unknown') && writtenIn(texts[place]!).length === 0);
  while (best < Math.min(latest, run.length - 1) && isHarmless(best) && !isHeld(best + 1)) best++;
  const dropsWork = run.some(
    (_, place) => place > latest && records(place) && !list.isLostIn(texts.slice(0, place).join(';')),
  );
  const isShadowed = !meansTheSame(
    code,
    list.operands.join(),
    begin.span.end,
    run[best]?.start ?? run.at(-1)!.start,
  );
  return isHeld(best) || dropsWork || isShadowed ? undefined : { earliest, best };
}
