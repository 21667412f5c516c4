import { type Mark, rootOf } from '../flow/marks';
import { crossesThreads } from '../flow/verdict';
import type { Pair } from '../flow/walk';
import type { Finding, Rule } from './rule';
import { beginsHere, capitalised, code, strictest, zone } from './wording';

export const crossThreadZone: Rule = {
  id: 'cross-thread-zone',
  description: 'A zone begins on one thread and ends on another, or is open across a suspension.',

  check: ({ routines }) =>
    routines.flatMap(({ verdicts }) =>
      verdicts.flatMap(({ pairs }) => pairs.filter(crossesThreads).flatMap(handedOver)),
    ),
};

function handedOver({ begin, end }: Pair): Finding[] {
  const consequence = strictest([begin, end], 'crossThread');
  if (!consequence) return [];
  const isSameKind = begin.thread?.spawner === end.thread?.spawner;
  const path = isSameKind
    ? `begins in one job of ${code(end.thread!.spawner)} and ends in another, which may run on another thread`
    : `begins ${threadOf(begin)} and ends ${threadOf(end)}`;
  const message = `${capitalised(zone(begin))} ${path}. ${consequence.text}`;
  return [{ at: rootOf(end), severity: consequence.severity, message, related: [beginsHere(begin)] }];
}

const threadOf = ({ thread, routine }: Mark): string =>
  thread ? `on a thread of ${code(thread.spawner)}` : `on the thread that calls ${code(routine.name)}`;
