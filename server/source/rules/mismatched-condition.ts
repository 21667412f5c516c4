import { areOpposite } from '../solve/counterparts';
import { chainOf, type Mark, onlyAround, type Pair } from '../solve/marks';
import { changesInBetween, isDefinedUnder } from '../solve/verdict';
import {
  choosesBy,
  type Conditions,
  conditionsOf,
  type Tested,
  testedIn,
  testWithMissingCase,
} from '../solve/wrapper-conditions';
import { CHANGES_BY_ITSELF } from '../markup/control';
import { mayBeSameState } from '../markup/name-hints';
import { variablesIn } from '../index/expressions';
import { unicode } from '../unicode';
import { type Facts, type Finding, type Rule, verdictsOf } from './rule';
import { beginsHere, capitalised, code, listed, sourceAt, zone } from './wording';

const OUTCOME = 'the zone stays open, or the end closes another.';

export const mismatchedCondition: Rule = {
  id: 'mismatched-condition',
  description:
    'A begin-only function and its counterpart test different conditions; or a begin and an end each read a condition that can change in between.',

  check: (facts) => [
    ...betweenWrappers(facts),
    ...verdictsOf(facts).flatMap(({ pairs, leaks }) => [
      ...pairs.flatMap((pair) => {
        const own = (mark: Mark, other: Mark): Tested[] => testedIn(onlyAround(mark, other));
        return readTwice(pair, own(pair.begin, pair.end), own(pair.end, pair.begin));
      }),
      ...leaks.filter(changesInBetween).map(({ begin, ends }) => changed({ begin, end: ends.at(-1)! })),
    ]),
  ],
};

const quoted = ({ routine }: Mark, tested: Tested[]): string =>
  listed(tested.map(({ test }) => code(sourceAt(routine, test.span))));

function readTwice({ begin, end }: Pair, atBegin: Tested[], atEnd: Tested[]): Finding[] {
  const shared = atEnd.find(
    ({ subject }) => CHANGES_BY_ITSELF.test(subject) && atBegin.some((each) => each.subject === subject),
  );
  if (!shared) return [];
  const message = `The begin and this end each read ${code(shared.subject)}, which can change in between. Then ${OUTCOME} Read it once, and keep the value.`;
  return [{ at: end, severity: 'warning', message, related: [beginsHere(begin)] }];
}

function changed({ begin, end }: Pair): Finding {
  const condition = quoted(end, testedIn(onlyAround(end, begin)));
  return {
    at: end,
    severity: 'warning',
    message: `${capitalised(zone(begin))} begins and ends under ${condition}, which is changed in between. Then ${OUTCOME}`,
    related: [beginsHere(begin)],
  };
}

/** A function may have several counterparts, and is at fault only if it agrees with none. */
function betweenWrappers(facts: Facts): Finding[] {
  const conditions = new Map(
    facts.routines.flatMap((each) => each.unpaired.map((mark) => [mark, conditionsOf(mark, each)] as const)),
  );
  return [...conditions].flatMap(([mark, own]) => {
    if (own?.mark !== mark || mark.isSideEffect || waitsForAnother(own, [...conditions.keys()], facts))
      return [];
    const findings = facts.counterpartsOf(mark).map((counterpart) => {
      const other = conditions.get(counterpart);
      if (!other || !mark.spansRecording !== !counterpart.spansRecording) return [];
      return mark.role === 'begin' ? compare(own, other) : compare(other, own);
    });
    return findings.every(({ length }) => length > 0) ? findings.flat().slice(0, 1) : [];
  });
}

/** Whether an end tests a flag that a method of its class sets where it begins a zone among other work. */
const waitsForAnother = ({ mark: end, choices }: Conditions, marks: Mark[], facts: Facts): boolean =>
  end.onlyIfOpen === true &&
  marks.some(
    (begin) =>
      areOpposite(begin, end) &&
      begin.routine.owner === end.routine.owner &&
      !facts.counterpartsOf(end).includes(begin) &&
      choices.flat().every((each) => isKeptBy(begin, each)),
  );

function compare(first: Conditions, second: Conditions): Finding[] {
  const [begin, end] = [first.mark, second.mark];
  if (first.isQueued !== second.isQueued) return [];
  const disagreement = (how: string): Finding[] => [
    {
      at: end,
      severity: 'warning',
      message: `${how}. Where they disagree, ${OUTCOME}`,
      related: [{ at: begin, message: 'Its counterpart begins the zone here.' }],
    },
  ];
  const choice = testWithMissingCase(first, second);
  if (choice)
    return disagreement(
      `${code(nameOf(begin))} begins whether ${code(sourceAt(begin.routine, choice.span))} holds or not, but ${code(nameOf(end))} ends in only one of these cases`,
    );

  // If the two functions have different numbers of markup calls, only conditions common to all of a function's calls
  // are compared.
  const isParallel = first.choices.length === second.choices.length;
  const isCommon = (tested: Tested, side: Conditions): boolean =>
    !choosesBy(tested.test, side) &&
    side.choices.every((choice) => missingFrom(choice, [tested]).length === 0);
  const testedBy = (side: Conditions): Tested[] =>
    side.choices.flat().filter((each) => isParallel || isCommon(each, side));
  const [atBegin, atEnd] = [testedBy(first), testedBy(second)];
  const mayKnowIt = (one: Conditions, other: Conditions): boolean =>
    missingFrom(other.ownTests, one.ownTests).length > 0;
  const notAtEnd = missingFrom(atEnd, atBegin).filter((each) => !isImplied(each, end));
  const notAtBegin = missingFrom(atBegin, atEnd).filter(
    (each) => !isImplied(each, begin) && !isOnlyOnce(each, end),
  );
  const skipping = notAtEnd.length === 0 && afterFlag(first, notAtBegin);
  if (skipping)
    return disagreement(
      `${code(nameOf(begin))} records that it has begun, but ${code(nameOf(end))} then depends on ${quoted(end, [skipping])} too`,
    );

  // A token tells the caller whether its zone was begun.
  const onlyBegin = end.handle !== undefined || mayKnowIt(second, first) ? [] : notAtEnd;
  const onlyEnd = mayKnowIt(first, second)
    ? []
    : notAtBegin.filter(({ subject }) => !end.ownershipFlags?.includes(subject));
  if (onlyBegin.length + onlyEnd.length === 0) return readTwice({ begin, end }, atBegin, atEnd);
  // A guard's flag may get its first value where it is declared.
  const endTestsFlag =
    (end.onlyIfOpen === true && begin.routine.kind === 'constructor') ||
    notAtBegin.some((each) => isKeptBy(begin, each));
  const beginTestsFlag = onlyEnd.length === 0 && onlyBegin.some((each) => isKeptBy(end, each));
  if (endTestsFlag || beginTestsFlag) return [];

  const says = (mark: Mark, tested: Tested[]): string =>
    `${code(nameOf(mark))} ${tested.length > 0 ? `depends on ${quoted(mark, tested)}` : `always ${mark.role}s`}`;
  return disagreement(`${says(begin, atBegin)}, but ${says(end, atEnd)}`);
}

/**
 * Finds a further condition that the end tests after the flag which says that its zone is open. Gives up if the begin
 * tests a local, which might hold the same condition.
 */
function afterFlag({ mark, ownTests }: Conditions, onlyEnd: Tested[]): Tested | undefined {
  const isOnArgument = ({ subject }: Tested): boolean =>
    mark.routine.parameters.some(({ name }) => variablesIn(subject).includes(name));
  const flag = onlyEnd.find((each) => isKeptBy(mark, each));
  if (!flag || !ownTests.every(isOnArgument)) return undefined;
  return onlyEnd.find(
    (each) => each.test.span.start > flag.test.span.end && !each.test.directive && !isKeptBy(mark, each),
  );
}

const isImplied = ({ subject }: Tested, mark: Mark): boolean => isDefinedUnder(subject, mark);

/** `if (ended.load()) return; … ended.store(true);` only keeps the end from happening twice. */
const isOnlyOnce = ({ subject }: Tested, { routine }: Mark): boolean =>
  subject.includes('.load(') && routine.text.includes(`${subject.split('.load(')[0]!}.store(true`);

const nameOf = ({ routine }: Mark): string =>
  routine.kind === 'destructor' ? `~${routine.name}` : routine.name;

const missingFrom = (tested: Tested[], wanted: Tested[]): Tested[] =>
  wanted.filter(({ subject }) => !tested.some((other) => mayBeSameState(other.subject, subject)));

/**
 * Whether the routine of `mark` mentions the variable that its counterpart tests, as when it maintains a flag or a
 * depth.
 */
function isKeptBy(mark: Mark, { subject }: Tested): boolean {
  const { owner } = mark.routine;
  const own = chainOf(mark, ({ routine }) => owner !== undefined && routine.owner === owner);
  const last = unicode(/\w+(?=(?:\.\w+\(.*)?$)/).exec(subject)?.[0];
  const names = [last, variablesIn(subject).length > 1 ? variablesIn(subject)[0] : undefined];
  return names.some(
    (name) => name !== undefined && own.some(({ routine }) => unicode(`\\b${name}\\b`).test(routine.text)),
  );
}
