/**
 * Finds what may hold a list exclusively for a while: a pass locks its encoder, and in Rust any value may be a borrow.
 */

import type { Mark } from '../../solve/marks';
import { unicode, wordsIn } from '../../unicode';
import { type Binding, bindingsOf } from './bindings';
import type { Code } from './code';
import { effectByName, snakeCase } from './effects';
import { between, covers } from './fix';
import { callsIn, mentions, overlap, pathsIn, rootOf, takes } from './phrases';
import { codeBetween, declarationOf } from './variables';

const OPENS_PASS = unicode(/begin\w*_pass|command_encoder/);
const ENDS_PASS = unicode(/[;{}\n]\s*((?:[\w.]|->)+)[!?]?(?:\.|->)[eE]nd\(\)(?=[ \t]*[;}\r\n])/g);
/** These take their list by a shared reference or as a plain handle. */
const BORROWS_NOTHING = /\((?:ash|glow)\)|NVTX/;

/** Whether something that was made of the list since `begin` may keep `end` from being recorded at `at`. */
export function isHeldAt(code: Code, begin: Mark, end: Mark, at: number): boolean {
  const from = begin.span.end;
  const list = pathsIn(code.maskedAt(end.span));
  const bindings = bindingsOf(code).filter(({ value }) => value.start >= from);
  const made = bindings.filter(({ value }) => value.start <= at && mentions(code.maskedAt(value), list));
  const untilEnd = code.maskedAt(between(at, end.span.start));

  if (code.language === 'rust') {
    if (end.apis.every(({ title }) => BORROWS_NOTHING.test(title))) return false;
    const isBorrowedByHead = code.blocksAround(at).some(({ start }) => {
      const [head = ''] =
        unicode(/\b(?:for|match|(?:if|while) let)\b[^{};]*$/).exec(code.before(start)) ?? [];
      return start > from && mentions(head, list);
    });
    return (
      isBorrowedByHead ||
      made.some((each) => !isFinishedBefore(code, each, at) && mayBorrow(code, each, end, at))
    );
  }

  // A pass that is ended before the zone is, and that was not seen to begin, may have been open all along.
  const unseen = [...codeBetween(code, from, end.span.start).matchAll(ENDS_PASS)]
    .map(([, pass]) => ({ names: pathsIn(pass!), value: between(from, from) }))
    .filter(({ names }) => !overlap(names, [...list, ...bindings.flatMap((each) => each.names)]));
  const isPass = ({ names, value }: Binding): boolean =>
    finishes(untilEnd, names) ||
    callsIn(code.maskedAt(value)).some(({ name }) => OPENS_PASS.test(snakeCase(name)));
  return [...made, ...unseen].some((each) => isPass(each) && !isFinishedBefore(code, each, at));
}

const finishes = (text: string, names: string[]): boolean =>
  callsIn(text).some((call) => effectByName(call) === 'finishes' && takes(call, names));

/** On every path: by a statement of its own block, or of one around `at`. */
function isFinishedBefore(code: Code, { names, value }: Binding, at: number): boolean {
  return [...code.blocksAround(value.start).slice(0, 1), ...code.blocksAround(at)]
    .flatMap(({ start }) => code.statementsIn(start))
    .filter(({ start, end }) => start >= value.end && end <= at && !code.bodyOf(start))
    .some((statement) => finishes(code.maskedAt(statement), names));
}

function mayBorrow(code: Code, { names, value }: Binding, end: Mark, at: number): boolean {
  const [block = code.body] = code.blocksAround(value.start);
  const isOfBlock = names.some((name) => (declarationOf(code, name, value.start)?.at ?? -1) > block.start);
  if (isOfBlock && !covers(block, at)) return false;
  // What is still in scope at the end as written, and is not used again, does not hold the list here either.
  const usedLater: string[] = wordsIn(code.maskedAt(between(at, end.span.start)));
  return (
    !covers(between(at, block.end), end.span.start) || names.some((name) => usedLater.includes(rootOf(name)))
  );
}
