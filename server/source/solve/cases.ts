/** A `switch` or an `else if` chain on one value. Without a default, it is taken to cover every value that occurs. */

import type { Step, Switch, Test } from '../index/zone-program';
import { unicode } from '../unicode';
import type { Cursor } from './cursor';
import type { Enclosure } from './marks';

/** The test of the `default` arm in a switch that has no cases. */
const NO_CASE: Test = { condition: { kind: 'constant', value: false }, span: { start: 0, end: 0 } };
/** `dynamic_cast<Compute*>(pass)` and `pass is Compute` ask for the type of `pass`. */
const TESTS_TYPE = unicode(/(?:cast|get_if|holds_alternative)<.*>\((.*)\)$|^([\w.]+) (?:is|instanceof) /i);

/** What the arm at `index` stands in. */
export function caseAt(index: number, { arms, fallsThrough }: Switch): Enclosure {
  const { test } = arms[index]!;
  if (!test)
    return { kind: 'arm', test: arms.find((arm) => arm.test)?.test ?? NO_CASE, holds: false, isCase: true };
  // In `case A: case B:` the second arm serves both.
  const before = fallsThrough && arms[index - 1]?.body.length === 0 ? arms[index - 1]!.test : undefined;
  const both: Test | undefined = before && {
    ...test,
    condition: { kind: 'or', left: before.condition, right: test.condition },
  };
  return { kind: 'arm', test: both ?? test, holds: true, isCase: true };
}

/** A default that does nothing, or only complains, is none. */
export const hasDefault = (arms: Switch['arms']): boolean =>
  arms.some(({ test, body }) => !test && !body.every(isBreakOrMessage));

const isBreakOrMessage = (step: Step): boolean =>
  step.kind === 'jump'
    ? step.how === 'break'
    : step.kind === 'call' && step.args.some(({ literal }) => literal);

/** Whether `test` stands in the `else` of another test of the same value. */
export function continuesCases(test: Test, { within, routine }: Cursor): boolean {
  const outer = within.at(-1);
  if (outer?.kind !== 'arm' || outer.holds || outer.isCase) return false;
  const [ours, theirs] = [test, outer.test].map(({ condition, span }) => {
    if (condition.kind === 'equals') return condition.subject;
    const [, cast, tested] =
      TESTS_TYPE.exec(routine.text.slice(span.start, span.end).replace(/^\((.*)\)$/s, '$1')) ?? [];
    return cast ?? tested;
  });
  return ours !== undefined && ours === theirs;
}
