import type { Target } from '../flow/marks';
import { THREAD } from '../flow/effects';
import { crossesThreads } from '../flow/verdict';
import type { Pair } from '../flow/walk';
import { type Finding, type Rule, verdictsOf } from './rule';
import { beginsHere, capitalised, code, strictest, zone } from './wording';

/** A variable, member or element with a fixed index. Anything else may be an alias of whatever it is compared with. */
const SIMPLE = /^(?:[\w.]|::|\[\d+\])+$/;

export const crossCommandList: Rule = {
  id: 'cross-command-list',
  description: 'A zone begins on one command list, encoder or pass and ends on another.',

  check: (facts) =>
    verdictsOf(facts).flatMap(({ pairs }) => {
      const alwaysCrosses = ({ end }: Pair): boolean =>
        pairs.every((pair) => pair.end !== end || crossesLists(pair));
      return pairs
        .filter((pair) => crossesLists(pair) && !crossesThreads(pair) && alwaysCrosses(pair))
        .flatMap(report);
    }),
};

function crossesLists({ begin: { target: first }, end: { target: second } }: Pair): boolean {
  if (!first || !second || first.via !== second.via || first.text === second.text) return false;
  const [shorter, longer] = [first.text, second.text].sort((a, b) => a.length - b.length) as [string, string];
  const isPartOfOther = longer.startsWith(`${shorter}.`) || longer.endsWith(`.${shorter}`);
  return !isPartOfOther && [shorter, longer].every((text) => text === THREAD || SIMPLE.test(text));
}

function report({ begin, end }: Pair): Finding[] {
  const consequence = strictest([begin, end], 'crossList');
  if (!consequence) return [];
  const shown = ({ text }: Target): string => (text === THREAD ? 'the thread, with no list,' : code(text));
  const path = `begins on ${shown(begin.target!)} and ends on ${shown(end.target!)}`.replace(/,$/, '');
  const message = `${capitalised(zone(begin))} ${path}. ${consequence.text}`;
  return [{ at: end, severity: consequence.severity, message, related: [beginsHere(begin)] }];
}
