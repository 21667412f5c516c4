/** Pairs each wrapper that begins with the one that ends, and finds the conditions that each depends on. */

import { subjectsOf, variablesIn } from '../index/expressions';
import type { Routine, Test } from '../index/zone-program';
import { groupBy } from './group-by';
import { stemAndOwner } from './halves';
import { enclosuresBefore, type Enclosure, type Mark, shareFamily } from './marks';
import type { RoutineFacts } from './routine-facts';
import { isMeantHalf } from './summary';

/** Something that is tested on the way to a mark. */
export interface Gate {
  subject: string;
  test: Test;
}

export interface Gates {
  onState: Gate[];
  /** An argument is tested too, which the other half may know by another name, or not at all. */
  testsArgument: boolean;
}

export interface Twins {
  begin: Mark;
  end: Mark;
  beginGates: Gates;
  endGates: Gates;
}

export const gatesOf = (enclosures: Enclosure[]): Gate[] =>
  enclosures.flatMap((each) =>
    each.kind === 'arm'
      ? subjectsOf(each.test.condition).map((subject) => ({ subject, test: each.test }))
      : [],
  );

export function twinsIn(all: RoutineFacts[]): Twins[] {
  const halves = all.flatMap((facts) => {
    // With a choice of marks the conditions pick among them, and a result that tells is the caller's to test.
    const isSole = (mark: Mark): boolean =>
      !facts.sites.some((other) => other !== mark && shareFamily(other, mark));
    const isPlain = !facts.verdicts.some(({ toldBy }) => toldBy);
    // Where a list is cancelled, its zone needs no end.
    if (facts.events.some(({ event }) => event === 'cancel')) return [];
    return facts.halves
      .filter(
        (mark) => isPlain && isSole(mark) && isMeantHalf(mark, facts.isBare) && !mark.guard && !mark.handle,
      )
      .flatMap((mark) => {
        const gates = gatesBefore(mark, facts);
        return gates ? [{ mark, gates }] : [];
      });
  });
  const allBegins = halves.filter(({ mark }) => mark.role === 'begin');
  const byMark = groupBy(allBegins, ({ mark }) => [mark]);
  const byStem = groupBy(allBegins, ({ mark }) => [stemAndOwner(mark.routine)]);
  const pairsEndedBy = groupBy(
    all.flatMap(({ verdicts }) => verdicts.flatMap(({ pairs }) => pairs)),
    ({ end }) => end.through,
  );
  const usedWith = (end: Mark): typeof halves =>
    end.routine.owner === undefined
      ? []
      : pairsEndedBy(end).flatMap(({ begin }) => begin.through.flatMap(byMark));

  return halves
    .filter(({ mark }) => mark.role === 'end')
    .flatMap((end) => {
      const begins = [...new Set([...byStem(stemAndOwner(end.mark.routine)), ...usedWith(end.mark)])].filter(
        ({ mark }) => shareFamily(mark, end.mark) && areSideBySide(mark.routine, end.mark.routine),
      );
      // Of several definitions, as under `#if`, the nearest belongs to this end.
      const distance = ({ mark }: (typeof halves)[number]): number =>
        Math.abs(mark.routine.origin - end.mark.routine.origin);
      return begins
        .sort((a, b) => distance(a) - distance(b))
        .slice(0, 1)
        .map((begin) => ({ begin: begin.mark, end: end.mark, beginGates: begin.gates, endGates: end.gates }));
    });
}

const areSideBySide = (first: Routine, second: Routine): boolean =>
  first.owner === second.owner && first.namespaces.join() === second.namespaces.join();

/** Nothing where the conditions rest on local work, which cannot be compared with another routine's. */
function gatesBefore(mark: Mark, { routine, returns, locals }: RoutineFacts): Gates | undefined {
  if (mark.within.some(({ kind }) => kind === 'loop')) return undefined;
  const gates = gatesOf(enclosuresBefore(mark, returns));
  const variables = gates.flatMap(({ subject }) => variablesIn(subject));
  const hasHiddenReturn = returns.some(({ order, hiddenIn }) => hiddenIn && order < mark.order);
  if (hasHiddenReturn || variables.some((name) => locals.has(name))) return undefined;
  const isParameter = (name: string): boolean =>
    routine.parameters.some((parameter) => parameter.name === name);
  const onState = gates.filter(({ subject }) => !variablesIn(subject).some(isParameter));
  return { onState, testsArgument: onState.length < gates.length };
}
