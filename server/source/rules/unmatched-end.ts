import { differingAround, type Mark, type Pair, rootOf } from '../solve/marks';
import type { Stray } from '../solve/verdict';
import { type Fault, type Finding, pairsBeside, type Rule, surelyUnbalanced, verdictsOf } from './rule';
import { beginsHere, code, forMostCalls, insideCallee, strictest, when, zone } from './wording';

export const unmatchedEnd: Rule = {
  id: 'unmatched-end',
  description: 'A path reaches an end with no zone open.',

  check(facts) {
    const verdicts = verdictsOf(facts);
    // An end that closes a guard's zone is left to `mismatched-end`.
    const conflictingEnds = new Set(
      verdicts.flatMap(({ guardConflicts }) => guardConflicts.map(({ end }) => end)),
    );
    const isOwn = (end: Mark): boolean => !conflictingEnds.has(end);
    return [
      ...verdicts.flatMap(({ strays, pairs }) =>
        strays
          .filter(({ end }) => isOwn(end))
          .map((stray) => withRivals(onSomePaths(stray), stray.end, pairs)),
      ),
      ...surelyUnbalanced(facts, 'end')
        .filter(isOwn)
        .map((end) => {
          const [calls, beside] = [facts.callsBehind(end), pairsBeside(end, facts)];
          return calls.length > 0
            ? forMostCalls(end, calls)
            : withRivals(neverBegun(end, beside), end, beside);
        }),
    ];
  },
};

/** Ends pair by nesting, so the end too many may be an earlier one: a callee's, or one that is written twice. */
function withRivals(finding: Finding, stray: Mark, beside: Pair[]): Finding {
  const ends = [...new Set(beside.map(({ end }) => end))];
  const rivals = ends
    .filter(
      ({ order, handle, isSideEffect, repeats }) =>
        order < stray.order && !handle && (isSideEffect || repeats),
    )
    .map(rootOf)
    .filter((rival) => finding.related.every(({ at }) => at !== rival))
    .map((at) => ({ at, message: 'Or this end is the one too many.' }));
  return { ...finding, related: [...finding.related, ...rivals] };
}

function onSomePaths(stray: Stray): Finding {
  const { end, begins, closedBy } = stray;
  const fault: Fault = { kind: 'stray-end', stray };
  const { severity, text } = strictest([end], 'unmatched')!;
  const begin = begins.at(-1)!;
  if (!closedBy) {
    const path = when(end.routine, differingAround(begin, end), false);
    const message = `This end has no zone to close ${path}: ${zone(begin)} is not begun then. ${text}`;
    return { fault, at: end, severity, message, related: [...begins.map(beginsHere), ...insideCallee(end)] };
  }
  const around = differingAround(closedBy, end);
  const path =
    closedBy === end
      ? ' when the loop runs again'
      : around.length > 0
        ? ` ${when(end.routine, around, true)}`
        : '';
  return {
    fault,
    at: end,
    severity,
    message: `This end has no zone to close${path}: ${zone(begin)} has ended already. ${text}`,
    related: [
      beginsHere(begin),
      ...(closedBy === end ? [] : [{ at: closedBy, message: 'It ends here first.' }]),
      ...insideCallee(end),
    ],
  };
}

function neverBegun(end: Mark, beside: Pair[]): Finding {
  const fault: Fault = { kind: 'never-begun', end };
  const last = beside.findLast((pair) => pair.end.order < end.order && pair.end.layout === end.layout);
  if (last) return { ...onSomePaths({ end, begins: [last.begin], closedBy: last.end }), fault };
  const { severity, text } = strictest([end], 'unmatched')!;
  const guard = beside.findLast(
    (pair) => pair.begin.guard && pair.begin.order < end.order && end.order < pair.end.order,
  )?.begin;
  const message = guard
    ? `This end has no begin of its own: it closes ${zone(guard)}, which its guard then ends again. ${text}`
    : `This end has no zone to close: none is open here in ${code(end.routine.name)}, and no caller begins one. ${text}`;
  const related = [...(guard ? [beginsHere(guard)] : []), ...insideCallee(end)];
  return { fault, at: end, severity, message, related };
}
