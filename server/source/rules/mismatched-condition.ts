import type { Mark } from '../solve/marks';
import { type Gate, gatesOf, type Twins, twinsIn } from '../solve/twins';
import { changesInBetween, onlyAround } from '../solve/verdict';
import type { Pair } from '../solve/walk';
import { CHANGES_BY_ITSELF } from '../markup/control';
import { wordsOf, withoutVerbs } from '../markup/names';
import { variablesIn } from '../index/expressions';
import { unicode } from '../unicode';
import { type Finding, type Rule, verdictsOf } from './rule';
import { beginsHere, capitalised, code, listed, sourceAt, zone } from './wording';

const OUTCOME = 'the zone stays open, or the end closes another.';

export const mismatchedCondition: Rule = {
  id: 'mismatched-condition',
  description:
    'The two halves of a wrapper pair or guard class test different conditions; or a begin and an end each read a condition that can change in between.',

  check: (facts) => [
    ...twinsIn(facts.routines).flatMap(compareTwins),
    ...verdictsOf(facts).flatMap(({ pairs, leaks }) => [
      ...pairs.flatMap((pair) => {
        const own = (mark: Mark, other: Mark): Gate[] => gatesOf(onlyAround(mark, other));
        return readTwice(pair, own(pair.begin, pair.end), own(pair.end, pair.begin));
      }),
      ...leaks.filter(changesInBetween).map(({ begin, ends }) => changed({ begin, end: ends.at(-1)! })),
    ]),
  ],
};

const quoted = ({ routine }: Mark, gates: Gate[]): string =>
  listed(gates.map(({ test }) => code(sourceAt(routine, test.span))));

function readTwice({ begin, end }: Pair, beginGates: Gate[], endGates: Gate[]): Finding[] {
  const shared = endGates.find(
    ({ subject }) => CHANGES_BY_ITSELF.test(subject) && beginGates.some((gate) => gate.subject === subject),
  );
  if (!shared) return [];
  const message = `The begin and this end each read ${code(shared.subject)}, which can change in between. Then ${OUTCOME} Read it once, and keep the value.`;
  return [{ at: end, severity: 'warning', message, related: [beginsHere(begin)] }];
}

function changed({ begin, end }: Pair): Finding {
  const condition = quoted(end, gatesOf(onlyAround(end, begin)));
  return {
    at: end,
    severity: 'warning',
    message: `${capitalised(zone(begin))} begins and ends under ${condition}, which is changed in between. Then ${OUTCOME}`,
    related: [beginsHere(begin)],
  };
}

function compareTwins({ begin, end, ...gates }: Twins): Finding[] {
  const [beginGates, endGates] = [gates.beginGates.onState, gates.endGates.onState];
  const unsteady = readTwice({ begin, end }, beginGates, endGates);
  const onlyBegin = gates.endGates.testsArgument ? [] : missingFrom(endGates, beginGates);
  const onlyEnd = gates.beginGates.testsArgument ? [] : missingFrom(beginGates, endGates);
  if (onlyBegin.length + onlyEnd.length === 0) return unsteady;
  if (onlyEnd.some((gate) => isKeptBy(begin, gate)) || onlyBegin.some((gate) => isKeptBy(end, gate)))
    return [];

  const says = (mark: Mark, gates: Gate[]): string =>
    `${code(nameOf(mark))} ${gates.length > 0 ? `depends on ${quoted(mark, gates)}` : `always ${mark.role}s`}`;
  return [
    {
      at: end,
      severity: 'warning',
      message: `${says(begin, beginGates)}, but ${says(end, endGates)}. Where they disagree, ${OUTCOME}`,
      related: [{ at: begin, message: 'The other half begins the zone here.' }],
    },
  ];
}

const nameOf = ({ routine }: Mark): string =>
  routine.kind === 'destructor' ? `~${routine.name}` : routine.name;

/** Each half may test for its own entry point, so `pfnBeginLabel` and `pfnEndLabel` are one condition. */
function missingFrom(gates: Gate[], wanted: Gate[]): Gate[] {
  const keyOf = ({ subject }: Gate): string => withoutVerbs(wordsOf(subject)).sort().join();
  return wanted.filter((gate) => !gates.some((other) => keyOf(other) === keyOf(gate)));
}

/** Whether the routine of `mark` has to do with what the other half tests, as with a flag or a depth that it keeps. */
function isKeptBy({ routine }: Mark, { subject }: Gate): boolean {
  const last = unicode(/\w+(?=(?:\.\w+\(.*)?$)/).exec(subject)?.[0];
  const names = [last, variablesIn(subject).length > 1 ? variablesIn(subject)[0] : undefined];
  return names.some((name) => name !== undefined && unicode(`\\b${name}\\b`).test(routine.text));
}
