import {
  differingAround,
  type Event,
  type Exit,
  leavesRoutine,
  type Mark,
  onlyAround,
  rootOf,
  unsharedAround,
} from '../solve/marks';
import { changesInBetween, type Leak } from '../solve/verdict';
import { unicode } from '../unicode';
import {
  type Facts,
  type Finding,
  mayHaveUnseenPartner,
  pairsBeside,
  type Rule,
  surelyUnbalanced,
  verdictsOf,
} from './rule';
import {
  beginsHere,
  capitalised,
  code,
  forMostCalls,
  insideCallee,
  listed,
  sourceAt,
  strictest,
  when,
  zone,
} from './wording';

/** A Rust function also leaves by its last expression, which has no keyword. */
const EXIT_WORD = unicode(/^(?:(?:co_)?return|throw|raise|break|continue|goto|yield)\b|^[\w:]+!|^\?$/);

export const unclosedZone: Rule = {
  id: 'unclosed-zone',
  description: 'A path, or a build configuration, leaves a zone open; or nothing ever closes it.',

  check(facts) {
    const unbalancedMarks = surelyUnbalanced(facts, 'begin');
    const skipped = verdictsOf(facts).flatMap((verdict) => verdict.skipped);
    const isOf = (unbalanced: Mark, { begin }: Leak): boolean =>
      begin === unbalanced || begin === rootOf(unbalanced);
    const byRoutine = facts.routines.flatMap(({ verdicts }) => {
      const leaks = verdicts
        .flatMap((verdict) => [
          ...verdict.leaks,
          ...verdict.skipped.filter((leak) => unbalancedMarks.some((unbalanced) => isOf(unbalanced, leak))),
        ])
        .filter(
          (leak, _, all) =>
            !isInArgument(leak, all) && !isOwnFailure(leak) && !isCancelledByCaller(leak, facts),
        );
      const exits = new Set(
        leaks.flatMap(({ exit }) => exit ?? []).filter((exit) => !repeatsThrow(exit, leaks)),
      );
      return [
        ...[...exits].map((exit) =>
          atExit(
            exit,
            leaks.filter((leak) => leak.exit === exit),
          ),
        ),
        ...leaks
          .filter((leak) => !leak.exit && !changesInBetween(leak))
          .filter(({ begin, mayBeMeant }) => !mayBeMeant || !mayHaveUnseenPartner(begin, facts))
          .map(endedOnCondition),
      ];
    });
    return [
      ...byRoutine,
      ...unbalancedMarks
        .filter((unbalanced) => !skipped.some((leak) => isOf(unbalanced, leak)))
        .map((begin) => neverEnded(begin, facts)),
    ];
  },
};

/** Of the calls in one statement, the outermost is the likeliest to throw. The others are often getters. */
const isInArgument = ({ begin, exit: inner }: Leak, all: Leak[]): boolean =>
  inner?.isGuess === true &&
  all.some(
    ({ begin: other, exit }) =>
      other === begin &&
      exit?.isGuess &&
      exit.order > inner.order &&
      exit.jump!.span.start <= inner.jump!.span.start,
  );

/** In `begin_label(name)?`, the failure is that the zone has not begun. */
const isOwnFailure = ({ begin, exit }: Leak): boolean =>
  exit?.jump?.how === 'throw' && exit.jump.span.start === begin.span.end;

/** A function may report a failure to a caller that then cancels the list, and the zone with it. */
function isCancelledByCaller({ begin, exit }: Leak, { all }: Facts): boolean {
  if (!exit || !leavesRoutine(exit) || (exit.jump?.value === undefined && exit.jump?.how !== 'throw'))
    return false;
  const followsCall = ({ event, api, routine, span }: Event): boolean =>
    event === 'cancel' &&
    routine !== begin.routine &&
    begin.apis.includes(api!) &&
    routine.text.slice(0, span.start).includes(`${begin.routine.name}(`);
  return all.some(({ events }) => events.some(followsCall));
}

/** Any call in a `try` may throw, and any `?` may fail. Only the first that leaves a zone open is reported. */
function repeatsThrow(exit: Exit, leaks: Leak[]): boolean {
  const isMinor = (each?: Exit): each is Exit =>
    each?.jump?.how === 'throw' && (each.isGuess ?? leavesRoutine(each));
  const repeats = ({ begin }: Leak): boolean =>
    leaks.some(
      ({ begin: other, exit: earlier }) =>
        isMinor(earlier) &&
        earlier.to === exit.to &&
        earlier.order < exit.order &&
        (exit.isGuess ?? other === begin),
    );
  return isMinor(exit) && leaks.filter((leak) => leak.exit === exit).every(repeats);
}

function atExit(exit: Exit, leaks: Leak[]): Finding {
  const begins = leaks.map(({ begin }) => begin);
  const [{ routine, within }] = begins as [Mark];
  const jump = exit.jump!;
  const consequence = strictest(begins, 'unclosed')!;
  const arms = exit.within.filter((each) => each.kind === 'arm' && !within.includes(each));
  const keyword = EXIT_WORD.exec(sourceAt(routine, jump.span))?.[0];
  const condition =
    keyword === '?' ? ' when it fails' : arms.length > 0 ? ` ${when(routine, arms, true)}` : '';
  const word = keyword ? code(keyword) : jump.how === 'return' ? 'result' : 'error';
  const subject = exit.hiddenIn
    ? `A ${jump.how} inside ${code(exit.hiddenIn)}`
    : `This ${exit.isGuess ? 'call' : word}`;
  // An error that is not handled on the spot usually abandons the frame, and its zones with it.
  const abandons = jump.how === 'throw' && (exit.isGuess ?? leavesRoutine(exit));
  return {
    fault: { kind: 'skipped-end', exit, leaks },
    at: { routine, span: jump.span },
    severity: abandons ? 'info' : consequence.severity,
    message: `${subject} leaves ${listed(begins.map(zone))} open${condition}. ${consequence.text}`,
    related: leaks.flatMap(({ begin, ends }) => [
      beginsHere(begin),
      ...ends
        .filter(({ order }) => order > exit.order)
        .slice(-1)
        .map((end) => ({ at: end, message: 'This end is skipped.' })),
    ]),
  };
}

function endedOnCondition(leak: Leak): Finding {
  const { begin, ends } = leak;
  const { severity, text } = strictest([begin], 'unclosed')!;
  const last = ends.at(-1)!;
  const inLoop = onlyAround(begin, last).some(({ kind }) => kind === 'loop');
  const path =
    unsharedAround(last, begin).length === 0 && inLoop
      ? 'when the loop runs again'
      : when(begin.routine, differingAround(last, begin), false);
  return {
    fault: { kind: 'conditional-end', leak },
    at: begin,
    severity,
    message: `${capitalised(zone(begin))} stays open ${path}. ${text}`,
    related: [
      ...insideCallee(begin),
      ...ends.map((end) => ({ at: end, message: 'Other paths end it here.' })),
    ],
  };
}

function neverEnded(begin: Mark, facts: Facts): Finding {
  if (facts.callsBehind(begin).length > 0) return forMostCalls(begin, facts.callsBehind(begin));
  const beside = pairsBeside(begin, facts);
  // A short function that has lost its end looks like a wrapper, but no caller uses it as one.
  const unused = rootOf(begin).through.filter((inner) => !facts.isPaired(inner));
  // At run time this zone consumes the end of the enclosing one. Only the indentation suggests which zone that end was
  // written for.
  const around = beside.findLast(
    (pair) =>
      pair.begin.layout === begin.layout && pair.begin.order < begin.order && begin.order < pair.end.order,
  );
  // Ends pair by nesting, so the zone that really lacks one may lie inside: a callee's, or the last to end.
  const later = beside.filter(
    (pair) => begin.handle === undefined && pair.begin.order > begin.order && !pair.begin.guard,
  );
  const last = later.find(
    ({ end }) => end.within === begin.within && beside.every((pair) => pair.end.order <= end.order),
  );
  const inner = later.find((pair) => pair.begin.isSideEffect) ?? (around ? undefined : last);
  const { severity, text } = strictest([begin], 'unclosed')!;
  const callers =
    begin.handle === undefined ? ' or by any caller' : ', and its handle never leaves that function';
  return {
    at: begin,
    severity,
    message: `${capitalised(zone(begin))} is never ended, in ${code(begin.routine.name)}${callers}. ${text}`,
    related: [
      ...insideCallee(begin),
      ...unused.map((at) => ({
        at,
        message: `${code(at.routine.name)} begins it here, and none of its callers ends it.`,
      })),
      ...(inner
        ? [
            {
              at: rootOf(inner.begin),
              message: `Or ${zone(inner.begin)} lacks its end, and takes this one's.`,
            },
          ]
        : []),
      ...(around
        ? [
            {
              at: around.begin,
              message: `It takes the end of ${zone(around.begin)}, which stays open instead.`,
            },
          ]
        : []),
    ],
  };
}
