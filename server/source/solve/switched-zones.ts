/**
 * Recognises a class that holds one zone at a time: its begin ends the previous zone if a flag says that there is one,
 * and another method ends the last. That end can close only the class's own zone, and never one of its caller's.
 */

import type { Routine } from '../index/zone-program';
import { asUncertain, type Summary } from './effects';
import type { ExportedFact, Library } from './library';
import { type Mark, shareFamily } from './marks';
import { subjectsIn } from './verdict';

const flagsOf = ({ within }: Mark): string[] => subjectsIn(within.slice(-1));
const traitOf = (flag: string): string => `switches zones by ${flag}`;

/** The flags by which a method ends the previous zone before it begins the next. */
export const switchingFlags = (unpaired: Mark[]): ExportedFact[] =>
  unpaired
    .filter(
      (end) =>
        end.onlyIfOpen &&
        unpaired.some(
          (begin) => begin.role === 'begin' && begin.order > end.order && shareFamily(begin, end),
        ),
    )
    .flatMap((end) => {
      const { routine } = end;
      return routine.owner
        ? flagsOf(end).map((flag) => ({ name: routine.owner!, trait: traitOf(flag), routine }))
        : [];
    });

/** Hides the ends that test such a flag from callers. A begin that sets one may be ended by them, so it is uncertain. */
export function withoutSwitchedZones(
  summary: Summary,
  { owner }: Routine,
  written: string[],
  library: Library,
): Summary {
  if (!owner || summary.effects.length === 0) return summary;
  const isFlag = (flag: string): boolean =>
    library.exportedFacts(owner).some(({ trait }) => trait === traitOf(flag));
  const effects = summary.effects.flatMap((effect) => {
    if (effect.role === 'end')
      return effect.through.every((end) => flagsOf(end).some(isFlag)) ? [] : [effect];
    return written.some(isFlag) ? asUncertain([effect], 'unknown') : [effect];
  });
  return { ...summary, effects };
}
