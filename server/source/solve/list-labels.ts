/** Recognises the label that a class puts around a whole command list, from the start of its recording to the finish. */

import type { ExportedFact, Library } from './library';
import type { Event, Mark } from './marks';
import { oppositeOf } from './replayed-commands';

/**
 * Whether an unpaired mark labels a whole command list: a begin that comes first after its recording starts, or an end
 * after which nothing begins before it is finished. The list's owner keeps such a zone, whatever its callers do.
 */
export function spansRecording({ role, order }: Mark, events: Event[], sites: Mark[]): boolean {
  const start = events.findLast((each) => each.event === 'start' && each.order < order);
  // Every container has an `end()`.
  const finish = events.find(
    (each) => each.event === 'finish' && each.callee !== 'end' && each.order > order,
  );
  const beginsBetween = (from: number, to: number): boolean =>
    sites.some((site) => site.role === 'begin' && from < site.order && site.order < to);
  if (role === 'begin') return !!start && !finish && !beginsBetween(start.order, order);
  return !!finish && !start && !beginsBetween(order, finish.order);
}

const traitOf = (role: Mark['role']): string => `${role}s the label of a list`;

/**
 * Finds the label of a method that itself starts or finishes a list, and tells its class. If that has both ends, they
 * are hidden from callers, where the end would make up for one that is forgotten.
 */
export function noteListLabel([label, ...others]: Mark[], events: Event[], library: Library): ExportedFact[] {
  const isOwnList = events.some(
    ({ event, through }) => (event === 'start' || event === 'finish') && !through,
  );
  const owner = label?.routine.owner;
  if (!owner || !label.spansRecording || others.length > 0 || !isOwnList) return [];
  const { role, routine } = label;
  label.isListLabel = library.exportedFacts(owner).some(({ trait }) => trait === traitOf(oppositeOf(role)));
  return [{ name: owner, trait: traitOf(role), routine }];
}
