/** Tracy keeps a CPU zone on the stack of the fiber that its thread has entered, so it may move with that fiber. */

import { chainOf, type Event, type Mark, type Pair } from '../solve/marks';
import type { EventInZone } from '../solve/zone-stack';
import { isWord, unicode } from '../unicode';
import type { Facts } from './rule';

export class Fibers {
  private readonly entries: Event[];

  constructor(private readonly facts: Facts) {
    this.entries = facts.all.flatMap(({ events }) => events).filter(({ event }) => event === 'enterFiber');
  }

  /** Returns the pair without the APIs for which its begin and its end may run in the same fiber. */
  leftBehind({ begin, end }: Pair): Pair {
    const [atBegin, atEnd] = [this.entriesAt(begin), this.entriesAt(end)];
    return { begin: this.without(begin, atBegin, atEnd), end: this.without(end, atBegin, atEnd) };
  }

  /** Like `leftBehind`, for a suspension. After it, the coroutine or its scheduler may enter the same fiber again. */
  leftBehindAt({ begin, event }: EventInZone): EventInZone {
    const follows = ({ routine, order, within }: Event): boolean =>
      routine === event.routine &&
      (order > event.order || within.some((each) => each.kind === 'loop' && event.within.includes(each)));
    const afterwards = [...this.entries.filter(follows), ...this.schedulersOf(begin)];
    return { begin: this.without(begin, this.entriesAt(begin), afterwards), event };
  }

  private entriesAt(mark: Mark): Event[] {
    const own = enteredBefore(mark);
    return own.length > 0 ? own : this.schedulersOf(mark);
  }

  /**
   * The fiber entries in other routines that may precede `mark`. A new thread is in no fiber, unless it calls such a
   * routine.
   */
  private schedulersOf({ routine: own, thread }: Mark): Event[] {
    return this.entries
      .filter(({ routine }) => routine !== own && (!thread || own.text.includes(`${routine.name}(`)))
      .map((entry) => ({ ...entry, target: undefined }));
  }

  private without(mark: Mark, before: Event[], after: Event[]): Mark {
    const mayBeSame = (first: Event, second: Event): boolean => {
      const names = [first, second].map((entry) => nameOf(entry, this.facts.fileText(entry.routine)));
      return names.includes(undefined) || names[0] === names[1];
    };
    const kept = before.filter((first) => after.some((second) => mayBeSame(first, second)));
    return { ...mark, apis: mark.apis.filter((api) => !kept.some((entry) => entry.api === api)) };
  }
}

/** The fiber entries before `mark`, taken from the innermost wrapper that has any. */
function enteredBefore(mark: Mark): Event[] {
  const ownOf = ({ thread, inside = [] }: Mark): Event[] =>
    thread ? [] : inside.flatMap((entry) => (entry?.event === 'enterFiber' ? entry : []));
  const entering = chainOf(mark).filter((each) => ownOf(each).length > 0);
  return entering
    .filter(
      (each) =>
        !chainOf(each)
          .slice(1)
          .some((inner) => entering.includes(inner)),
    )
    .flatMap(ownOf);
}

/** The fiber's name, if it is a literal or a variable that its file sets once, to one. */
function nameOf({ target, through }: Event, fileText: string): string | undefined {
  if (!target || through) return undefined;
  if (/^"[^"]*"$/.test(target.text)) return target.text;
  if (!isWord(target.text)) return undefined;
  const assignment = unicode(String.raw`\b${target.text}\s*(?:\[\s*\]\s*)?=(?!=)\s*("[^"]*"(?=\s*;))?`, 'g');
  const values = [...fileText.matchAll(assignment)];
  return values.length === 1 ? values[0]![1]?.replace(/\s/g, '') : undefined;
}
